
// A player's elements: its panes, and under them the slider, the buttons and the key.
class Controls {
  constructor(player, key, comparisons) {
    const { panes } = player;
    // Each button that can be down, with the test of whether it is.
    Object.assign(this, { player, toggles: new Map() });
    const row = (className, ...children) => element("div", { className }, ...children);
    const swatch = ({ colour, label }) => element("span", {}, element("i", { style: `background: ${colour}` }), label);
    const marks = panes.some(({ failures }) => failures.some(({ bodies, joint }) => bodies.length || joint));
    const moments = [...this.failures(), ...this.partings(comparisons)];
    const notes = comparisons.filter(({ parting }) => !parting).map(({ text }) => element("span", { className: "together" }, `${text}.`));

    this.play = this.button("Play", "Play or pause (space)", () => player.togglePlay(), "play");
    this.speed = this.button("1×", "Speed", () => player.nextSpeed(), "speed");
    this.slider = element("input", { type: "range", max: player.times.length - 1, ariaLabel: "Frame" });
    this.slider.oninput = () => player.stopAt(player.times[this.slider.valueAsNumber]);
    this.readout = element("output", { ariaLive: "off" });
    const step = (text, ariaLabel, keyName, frames, className) =>
      Object.assign(this.button(text, `${ariaLabel} (${keyName})`, () => player.skip(frames), className), { ariaLabel });

    this.root = row("player",
      row(`panes ${panes.length > 1 ? "many" : ""} ${panes.length > 2 ? "crowd" : ""} ${panes.length === 4 ? "square" : ""}`, ...panes.map(({ root }) => root)),
      row("controls transport", this.play, step("‹", "One frame back", ",", -1, "back"), step("›", "One frame on", ".", 1, "on"),
        row("track", this.slider, ...moments.map((moment) => this.tick(moment))), this.speed),
      row("controls", this.readout, row("group", ...this.cameraButtons())),
      row("controls", row("group", ...this.layers()), row("key", ...[...key, ...(marks ? [{ colour: FAILED, label: "failed" }] : [])].map(swatch))),
      ...(moments.length + notes.length ? [row("controls moments", ...moments.map(({ button }) => button), ...notes)] : []),
      row("hint", ...KEY_HINTS.map(([keys, does]) => element("span", {}, ...keys.split(" ").map((key) => element("kbd", {}, key)), does))));
    // A click between the controls must not take the keys away.
    this.root.tabIndex = -1;
  }

  button(text, title, onclick, className = "") {
    return element("button", { type: "button", title, className, onclick }, text);
  }

  toggle(isDown, ...rest) {
    const button = this.button(...rest);
    this.toggles.set(button, isDown);
    return button;
  }

  cameraButtons() {
    const { player } = this;
    return [
      this.button("−", "Zoom out", () => player.magnify(0.5)),
      this.button("+", "Zoom in", () => player.magnify(2)),
      this.button("Fit", "Show the whole scene", () => player.fit()),
      this.toggle(() => player.follows === "selected", "Follow", "Keep the chosen body in the middle (l)", () => player.toggleFollow(), "follow"),
      this.toggle(() => player.isFullSize, "Full size", "Fill the window (f)", () => player.toggleFullSize(), "enlarge"),
    ];
  }

  // Only those that the scene has something for.
  layers() {
    const { player } = this;
    const { panes, shown } = player;
    const has = (table) => panes.some(({ track }) => track.has(table));
    const sleeps = panes.some(({ track }) => track.frames.some(({ poses: { cells } }) => cells.some((cell, at) => at % 8 === 7 && cell)));
    const layer = (name, text, title, colour) => {
      const button = this.toggle(() => shown[name], text, title, () => {
        shown[name] = !shown[name];
        player.draw();
      }, name);
      if (colour) button.prepend(element("i", { style: `background: ${colour}; border-radius: 50%` }));
      return button;
    };
    return [
      (has("contacts") || (sleeps && panes.some(({ track }) => track.frames.at(-1).contacts))) && layer("contacts", "Contacts", "Mark where bodies touch", CONTACT),
      has("joints") && layer("joints", "Joints", "Draw the joints", INK),
      has("casts") && layer("casts", "Casts", "Draw the casts, with a dot and the normal where one hit", CAST),
      sleeps && layer("sleep", "Sleep", "Draw sleeping bodies pale"),
      layer("start", "First pose", "Outline where the bodies started"),
    ].filter(Boolean);
  }

  // These two give moments: a time in seconds, and a button that leads to it.
  failures() {
    const { player } = this;
    return player.panes.flatMap((pane) => pane.failures.map((failure) => {
      const where = player.panes.length > 1 ? `${pane.title.textContent}: ` : "";
      const culprit = failure.name.endsWith(failure.culprit) ? "" : ` · ${failure.culprit}`;
      const button = this.toggle(() => player.check === failure.check && player.failing === pane,
        `✗ ${where}${failure.name}${culprit} · step ${failure.step.toLocaleString("en")}`,
        "Go to where it failed", () => player.showFailure(pane, failure), "failure");
      return { time: pane.timeOf(failure.step), button, kind: "failed" };
    }));
  }

  partings(comparisons) {
    const { player } = this;
    return comparisons.filter(({ parting }) => parting).map(({ panes: [first], parting: { step, body }, text }) => {
      const pane = player.panes[first];
      const button = this.button(`◆ ${text}`, "Go to where they part", () => player.showBody(pane, body, pane.timeOf(step)), "parting");
      return { time: pane.timeOf(step), button, kind: "parted" };
    });
  }

  tick({ time, button, kind }) {
    const { times } = this.player;
    const share = Math.max(times.findLastIndex((each) => each <= time), 0) / (times.length - 1 || 1);
    return element("span", { className: `tick ${kind}`, style: `--share: ${share}`, title: button.textContent, onclick: () => button.click() });
  }

  update() {
    const { panes, time, frame, playing, speed, camera, selected } = this.player;
    // One figure if the panes agree, and else one for each.
    const each = (figure) => {
      const figures = panes.map((pane) => figure(pane.world).toLocaleString("en"));
      return new Set(figures).size > 1 ? figures.join(" / ") : figures[0];
    };
    const bodies = each(({ alive }) => alive);
    this.slider.value = frame;
    this.readout.value = this.slider.ariaValueText =
      `step ${each(({ step }) => Math.floor(step))} · ${time.toFixed(2)} s · ${bodies} ${bodies === "1" ? "body" : "bodies"}`;
    this.play.textContent = playing ? "Pause" : "Play";
    this.speed.textContent = speed < 1 ? "¼×" : `${speed}×`;
    for (const [button, isDown] of this.toggles) button.ariaPressed = isDown();
    for (const { facts } of panes) facts.ariaLive = playing ? "off" : "polite";
    this.root.classList.toggle("zoomed", camera.magnification > 1);
    // A small picture has no room for the facts beside the body, so they go beneath it.
    this.root.classList.toggle("docked", selected !== null && panes[0].canvas.clientWidth < 440);
  }
}
