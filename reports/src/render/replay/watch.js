// Loads the page again when `physlab view --watch` has drawn another version. A page that is opened
// from a file may not read files, but it may run a script, so a small one beside it names the version.
{
  const { file, version } = document.currentScript.dataset;
  const [player] = players;
  if (player && history.state) player.state = history.state;
  window.physlabVersion = (latest) => {
    if (latest === version) return;
    if (player) history.replaceState(player.state, "");
    location.reload();
  };
  const ask = () => {
    const script = element("script", { src: `./${encodeURIComponent(file)}?${Date.now()}` });
    const again = (milliseconds) => () => {
      script.remove();
      setTimeout(ask, milliseconds);
    };
    // The script is gone while nobody is watching the scenario.
    Object.assign(script, { onload: again(300), onerror: again(3000) });
    document.head.append(script);
  };
  ask();
}
