
// Panes side by side, with one slider and one camera. They share the time, since their steps may differ in length.
class Player {
  constructor({ panes, key, comparisons, region, start }) {
    this.camera = new Camera(region);
    this.panes = panes.map((pane) => new Pane(pane, this.camera));
    // Of every frame, in seconds.
    this.times = [...new Set(panes.flatMap(({ replay }) => replay.frames.map(({ step }) => step / replay.hz)))].sort((a, b) => a - b);
    this.shown = { contacts: false, joints: true, casts: true, sleep: true, start: false };
    // `selected` and `hovered` are identities of bodies. The camera follows "selected", "culprit" or nothing.
    Object.assign(this, { selected: null, hovered: null, follows: null, check: null, speed: 1, leader: this.panes[0] });
    this.controls = new Controls(this, key, comparisons);
    this.root = this.controls.root;
    for (const pane of this.panes) listen(pane, this);
    // A page that is all player has no other use for the keys.
    listenToKeys(document.querySelector(".view") ?? this.root, this);
    new ResizeObserver(() => this.draw()).observe(this.leader.canvas);
    this.seek(start / panes[0].replay.hz);
    const pane = this.panes.find(({ failures }) => failures.length);
    if (pane) this.showFailure(pane, pane.failures[0]);
  }

  get isFullSize() {
    return this.root.classList.contains("full");
  }

  get fillsWindow() {
    return this.root.matches(".full, .view .player");
  }

  seek(time) {
    this.time = Math.min(time, this.times.at(-1));
    for (const pane of this.panes) pane.seek(this.time);
    this.draw();
  }

  stopAt(time) {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    this.seek(time);
  }

  // The index of the latest frame so far.
  get frame() {
    return Math.max(this.times.findLastIndex((time) => time <= this.time), 0);
  }

  // To the next frame, or for a `direction` of −1 to the one before.
  skip(direction) {
    const { times, time: now } = this;
    this.stopAt((direction > 0 ? times.find((time) => time > now) : times.findLast((time) => time < now)) ?? now);
  }

  togglePlay() {
    const { hz } = this.leader.track.replay;
    // At the next whole step, and not at a frame, which in a large scene may be far off.
    if (this.playing) return this.stopAt(Math.ceil(this.leader.world.step) / hz);
    const end = this.times.at(-1);
    // In real time, unless that would be over in a blink or take minutes.
    const seconds = Math.min(Math.max(end, 1), 60);
    let [before, time] = [null, this.time < end ? this.time : 0];
    const advance = (now) => {
      // A tab that was hidden goes on from where it was.
      time += (Math.min(now - (before ?? now), 250) / 1000) * this.speed * (end / seconds);
      before = now;
      this.playing = time < end ? requestAnimationFrame(advance) : null;
      this.seek(time);
    };
    this.playing = requestAnimationFrame(advance);
    this.draw();
  }

  nextSpeed() {
    this.speed = { 1: 0.25, 0.25: 4, 4: 1 }[this.speed];
    this.draw();
  }

  showFailure(pane, { check, step, is_drift: isDrift }) {
    Object.assign(this, { check, failing: pane, follows: "culprit" });
    this.shown.start = isDrift;
    this.camera.show(this.camera.home);
    for (const each of this.panes) each.mark(check);
    this.stopAt(pane.timeOf(step));
  }

  // Selects a body and brings it into the picture, at another time if one is given.
  showBody(pane, identity, time) {
    if (time !== undefined) this.stopAt(time);
    if (this.follows === "culprit") this.follows = null;
    const pose = pane.find(identity);
    if (pose) this.camera.reveal(pane.circle(pose)[0]);
    this.hovered = null;
    this.select(identity, pane);
  }

  // The moving body that is nearest to the middle of the picture.
  get nearest() {
    const { leader, camera: { centre: [x, y] } } = this;
    const distance = (pose) => {
      const [centre] = leader.circle(pose);
      return Math.hypot(centre[0] - x, centre[1] - y);
    };
    return leader.movers.reduce((best, pose) => (distance(pose) < distance(best) ? pose : best), leader.movers[0]);
  }

  // Starts at the nearest moving body, and goes round all of them and then the static ones.
  selectNext(direction) {
    const { leader } = this;
    const { poses } = leader.world;
    const place = poses.indexOf(leader.find(this.selected));
    const pose = place < 0 ? this.nearest : poses.at((place + direction) % poses.length);
    if (pose) this.showBody(leader, leader.track.identity(pose.body));
  }

  toggleFollow() {
    if (this.selected === null) this.selectNext(1);
    this.follows = this.follows === "selected" ? null : "selected";
    this.draw();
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

  // The pixel of the body that matters most, if it is in the picture. The middle may be empty sky.
  get anchor() {
    const { leader, camera } = this;
    const pose = leader.find(this.selected) ?? this.nearest;
    const [centre] = (this.follows === "culprit" && this.failing.culprits()[0]) || (pose ? leader.circle(pose) : [camera.centre]);
    const pixel = camera.toPixels(centre);
    return pixel.every((at, axis) => at >= 0 && at <= camera.size[axis]) ? pixel : undefined;
  }

  magnify(factor, about = this.anchor) {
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
    const { camera, panes } = this;
    this.controls.update();
    const { clientWidth, clientHeight } = panes[0].canvas;
    if (!clientWidth || !clientHeight) return;
    camera.size = [clientWidth, clientHeight];
    this.aim();
    for (const pane of panes) pane.draw(this.shown, this.hovered ?? this.selected);
  }

  // What a page that loads itself again takes along. A camera that was not moved is fitted anew.
  get state() {
    const { camera: { centre, extent, magnification, home }, shown, time, speed, selected, follows } = this;
    const isHome = follows === "culprit" || JSON.stringify(new Camera(home).centre) === JSON.stringify(centre) && magnification === 1;
    return { camera: isHome ? {} : { centre, extent, magnification }, shown, time, speed, selected, follows, playing: !!this.playing };
  }

  set state({ camera, shown, time = 0, speed, selected, follows, playing }) {
    if (camera.centre || follows === "selected") this.follows = follows;
    Object.assign(this.camera, camera);
    Object.assign(this.shown, shown);
    Object.assign(this, { speed, selected });
    this.seek(time);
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
