// Loads the page again when `physlab view --watch` has drawn another version. A page that is opened
// from a file may not read files, but it may run a script, so a small one beside it names the version.
{
  const { file, version } = document.currentScript.dataset;
  const [player] = players;
  if (player && history.state) player.state = history.state;
  const notice = element("p", { className: "unwatched", role: "status", hidden: true },
    "The watcher has stopped, so this page no longer follows the file. Run physlab view --watch again.");
  document.querySelector("header").after(notice);
  // The watcher writes the script anew every few seconds, and one that was killed leaves it behind.
  window.physlabVersion = (latest, written) => {
    notice.hidden = Date.now() - written < 10_000;
    if (latest === version) return;
    if (player) history.replaceState(player.state, "");
    location.reload();
  };
  const ask = () => {
    const script = element("script", { src: `./${encodeURIComponent(file)}?${Date.now()}` });
    const again = (milliseconds) => {
      script.remove();
      setTimeout(ask, milliseconds);
    };
    script.onload = () => again(300);
    // The script is gone while nobody is watching the scenario.
    script.onerror = () => {
      notice.hidden = false;
      again(3000);
    };
    document.head.append(script);
  };
  ask();
}
