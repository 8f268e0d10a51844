
// Panes side by side, with one slider and one camera.
class Player {
  constructor({ panes, key, region, start }) {
    this.camera = new Camera(region);
    this.panes = panes.map((pane) => new Pane(pane, this.camera));
    this.hz = panes[0].replay.hz;
    this.steps = [...new Set(panes.flatMap(({ replay }) => replay.frames.map(({ step }) => step)))].sort((a, b) => a - b);
    this.shown = { contacts: false, joints: true, casts: true, sleep: true, start: false };
    // `selected` and `hovered` are identities of bodies. The camera follows "selected", "culprit" or nothing.
    Object.assign(this, { selected: null, hovered: null, follows: null, check: null, speed: 1, leader: this.panes[0] });
    this.build(key);
    this.seek(start);
    const pane = this.panes.find(({ failures }) => failures.length);
    if (pane) this.showFailure(pane, pane.failures[0]);
  }

  build(key) {
    const { panes, shown } = this;
    const button = (text, title, onclick, className = "") => element("button", { type: "button", title, className, onclick }, text);
    const row = (className, ...children) => element("div", { className }, ...children);
    const has = (table) => panes.some(({ track }) => track.has(table));
    const sleeps = panes.some(({ track }) => track.frames.some(({ poses: { cells } }) => cells.some((cell, at) => at % 8 === 7 && cell)));
    // Each button that can be down, with the test of whether it is.
    this.toggles = new Map();
    const toggle = (isDown, ...rest) => {
      const made = button(...rest);
      this.toggles.set(made, isDown);
      return made;
    };
    const layer = (name, text, title, colour) => {
      const made = toggle(() => shown[name], text, title, () => {
        shown[name] = !shown[name];
        this.draw();
      }, name);
      if (colour) made.prepend(element("i", { style: `background: ${colour}; border-radius: 50%` }));
      return made;
    };
    this.playButton = button("Play", "Play or pause (space)", () => this.togglePlay(), "play");
    this.speedButton = button("1×", "Speed", () => {
      this.speed = { 1: 0.25, 0.25: 4, 4: 1 }[this.speed];
      this.draw();
    }, "speed");
    this.slider = element("input", { type: "range", max: this.steps.length - 1, ariaLabel: "Frame" });
    this.slider.oninput = () => this.stopAt(this.steps[this.slider.valueAsNumber]);
    this.readout = element("output", { ariaLive: "off" });
    this.followButton = toggle(() => this.follows === "selected", "Follow", "Keep the body that you clicked in the middle", () => {
      this.follows = this.follows === "selected" ? null : "selected";
      this.draw();
    }, "follow");
    const failures = panes.flatMap((pane) => pane.failures.map((failure) => {
      const where = panes.length > 1 ? `${pane.title.textContent}: ` : "";
      const culprit = failure.name.endsWith(failure.culprit) ? "" : ` · ${failure.culprit}`;
      return toggle(() => this.check === failure.check && this.failing === pane,
        `✗ ${where}${failure.name}${culprit} · step ${failure.step.toLocaleString("en")}`,
        "Go to where it first failed", () => this.showFailure(pane, failure), "failure");
    }));
    const swatch = ({ colour, label }) => element("span", {}, element("i", { style: `background: ${colour}` }), label);
    const marks = panes.some(({ failures }) => failures.some(({ bodies, joint }) => bodies.length || joint));
    this.root = row("player",
      row(`panes ${panes.length > 1 ? "many" : ""} ${panes.length === 4 ? "square" : ""}`, ...panes.map(({ root }) => root)),
      row("controls", this.playButton, this.speedButton, this.slider),
      row("controls", this.readout, row("group",
        button("−", "Zoom out", () => this.magnify(0.5)),
        button("+", "Zoom in", () => this.magnify(2)),
        button("Fit", "Show the whole scene", () => this.fit()),
        this.followButton,
        toggle(() => this.root.classList.contains("full"), "Full size", "Fill the window (f)", () => this.toggleFullSize(), "enlarge"))),
      row("controls", row("group",
        ...[
          has("contacts") && layer("contacts", "Contacts", "Mark where bodies touch", CONTACT),
          has("joints") && layer("joints", "Joints", "Draw the joints", INK),
          has("casts") && layer("casts", "Casts", "Draw the casts, with a dot where one hit", CAST),
          sleeps && layer("sleep", "Sleep", "Draw sleeping bodies pale"),
          layer("start", "First pose", "Outline where the bodies started"),
        ].filter(Boolean)),
        row("key", ...[...key, ...(marks ? [{ colour: FAILED, label: "failed" }] : [])].map(swatch))),
      ...(failures.length ? [row("controls", ...failures)] : []));
    this.root.onkeydown = ({ key }) => {
      if (key !== "Escape") return;
      if (this.root.classList.contains("full")) this.toggleFullSize();
      else this.select(null);
    };
    for (const pane of panes) listen(pane, this);
    new ResizeObserver(() => this.draw()).observe(panes[0].canvas);
  }

  get fillsWindow() {
    return this.root.matches(".full, .view .player");
  }

  seek(step) {
    this.step = Math.min(step, this.steps.at(-1));
    for (const pane of this.panes) pane.seek(this.step);
    this.draw();
  }

  stopAt(step) {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    this.seek(step);
  }

  // The index of the latest frame so far.
  get frame() {
    return Math.max(this.steps.findLastIndex((step) => step <= this.step), 0);
  }

  skip(frames) {
    this.stopAt(this.steps[this.frame + frames] ?? this.step);
  }

  togglePlay() {
    if (this.playing) return this.skip(0);
    const end = this.steps.at(-1);
    // In real time, unless that would be over in a blink or take minutes.
    const seconds = Math.min(Math.max(end / this.hz, 1), 60);
    let [before, step] = [null, this.step < end ? this.step : 0];
    const advance = (now) => {
      // A tab that was hidden goes on from where it was.
      step += (Math.min(now - (before ?? now), 250) / 1000) * this.speed * (end / seconds);
      before = now;
      this.playing = step < end ? requestAnimationFrame(advance) : null;
      this.seek(step);
    };
    this.playing = requestAnimationFrame(advance);
    this.draw();
  }

  showFailure(pane, { check, step, is_drift: isDrift }) {
    Object.assign(this, { check, failing: pane, follows: "culprit" });
    this.shown.start = isDrift;
    this.camera.show(this.camera.home);
    for (const each of this.panes) each.mark(check);
    this.stopAt(pane.track.frames.find((frame) => frame.step >= step)?.step ?? step);
  }

  hover(identity) {
    if (identity === this.hovered) return;
    this.hovered = identity;
    this.draw();
  }

  // `pane` is the one whose body the camera would follow.
  select(identity, pane = this.leader) {
    Object.assign(this, { selected: identity, leader: pane });
    if (identity === null && this.follows === "selected") this.follows = null;
    this.draw();
  }

  pan(across, down) {
    this.follows = null;
    this.camera.pan(across, down);
    this.draw();
  }

  magnify(factor, about) {
    if (this.follows === "culprit") this.follows = null;
    this.camera.magnify(factor, about);
    this.draw();
  }

  fit() {
    this.follows = null;
    this.camera.show(this.camera.home);
    this.draw();
  }

  toggleFullSize() {
    this.root.classList.toggle("full");
    this.draw();
  }

  aim() {
    const { camera } = this;
    if (this.follows === "selected") {
      const pose = this.leader.find(this.selected);
      if (pose) [camera.centre] = this.leader.circle(pose);
    } else if (this.follows === "culprit") {
      const [centre, reach] = this.failing.culprits()[0] ?? [];
      if (centre) camera.include([centre.map((at) => at - reach), centre.map((at) => at + reach)]);
    }
  }

  draw() {
    const { camera, panes, step } = this;
    const alive = panes.map(({ world }) => world.alive.toLocaleString("en"));
    const bodies = new Set(alive).size > 1 ? alive.join(" / ") : alive[0];
    this.slider.value = this.frame;
    this.readout.value = this.slider.ariaValueText =
      `step ${Math.floor(step).toLocaleString("en")} · ${(step / this.hz).toFixed(2)} s · ` +
      `${bodies} ${bodies === "1" ? "body" : "bodies"}`;
    this.playButton.textContent = this.playing ? "Pause" : "Play";
    this.speedButton.textContent = this.speed < 1 ? "¼×" : `${this.speed}×`;
    this.followButton.disabled = this.selected === null;
    for (const [button, isDown] of this.toggles) button.ariaPressed = isDown();
    this.root.classList.toggle("zoomed", camera.magnification > 1);
    const { clientWidth, clientHeight } = panes[0].canvas;
    if (!clientWidth || !clientHeight) return;
    camera.size = [clientWidth, clientHeight];
    this.aim();
    for (const pane of panes) pane.draw(this.shown, this.hovered ?? this.selected);
  }

  // What a page that loads itself again takes along. A camera that was not moved is fitted anew.
  get state() {
    const { camera: { centre, extent, magnification, home }, shown, step, speed, selected, follows } = this;
    const isHome = follows === "culprit" || JSON.stringify(new Camera(home).centre) === JSON.stringify(centre) && magnification === 1;
    return { camera: isHome ? {} : { centre, extent, magnification }, shown, step, speed, selected, follows, playing: !!this.playing };
  }

  set state({ camera, shown, step, speed, selected, follows, playing }) {
    if (camera.centre) this.follows = follows;
    Object.assign(this.camera, camera);
    Object.assign(this.shown, shown);
    Object.assign(this, { speed, selected });
    this.seek(step);
    if (playing) this.togglePlay();
  }
}

// Each takes the place of the still picture beside its data.
const players = [...document.querySelectorAll("script.replay")].map((script) => {
  const player = new Player(JSON.parse(script.textContent));
  script.parentNode.querySelector("svg")?.remove();
  script.before(player.root);
  player.draw();
  return player;
});
