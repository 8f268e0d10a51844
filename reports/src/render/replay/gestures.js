
// When the page last scrolled. A wheel that is scrolling it past a picture must not start to zoom.
let lastScroll = -Infinity;
addEventListener("wheel", (event) => event.defaultPrevented || (lastScroll = event.timeStamp), { passive: true });

// Turns the mouse and fingers on a pane's picture into moves of the player.
function listen(pane, player) {
  const { canvas } = pane;
  // Where each pointer that is down was last seen, and how far they have moved since the first came down.
  const held = new Map();
  let travel = 0;
  let isPinch = false;
  const place = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.x, event.clientY - box.y];
  };
  const pick = (event) => pane.pick(place(event), event.pointerType === "touch" ? 14 : 4);
  // The middle of the pointers, and the distance between them.
  const grip = () => {
    const [[ax, ay], [bx, by] = [ax, ay]] = held.values();
    return { middle: [(ax + bx) / 2, (ay + by) / 2], spread: Math.hypot(ax - bx, ay - by) };
  };
  const TAP = 6;

  canvas.onpointerdown = (event) => {
    isPinch = held.size > 0;
    travel = isPinch ? Infinity : 0;
    held.set(event.pointerId, place(event));
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!held.has(event.pointerId)) return player.hover(pick(event));
    const before = grip();
    const [was, now] = [held.get(event.pointerId), place(event)];
    travel = Math.max(travel, Math.hypot(now[0] - was[0], now[1] - was[1]));
    if (travel < TAP) return;
    held.set(event.pointerId, now);
    const { middle, spread } = grip();
    // No two fingers move alike, and a pinch must not let go of the body that is followed.
    if (!isPinch || player.follows !== "selected") player.pan(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    if (spread && before.spread) player.magnify(spread / before.spread, middle);
  };
  canvas.onpointerup = (event) => held.has(event.pointerId) && travel < TAP && player.select(pick(event), pane);
  canvas.onlostpointercapture = (event) => held.delete(event.pointerId);
  canvas.onpointerleave = () => player.hover(null);

  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !player.fillsWindow && event.timeStamp - lastScroll < 400) return;
    event.preventDefault();
    // A pinch on a trackpad comes as a slow wheel with Ctrl held. Some wheels count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    player.magnify(2 ** Math.min(Math.max(-pixels / 300, -1), 1), place(event));
  }, { passive: false });
}

const KEY_HINTS = [["Space", "play"], [", .", "step"], ["n p", "choose a body"], ["l", "follow"], ["← → + −", "camera"], ["0", "fit"], ["f", "full size"]];

// The keys work wherever in `area` the focus is, but for those that the control with the focus has a use for.
function listenToKeys(area, player) {
  const STRIDE = 40;
  const keys = {
    ArrowLeft: () => player.pan(STRIDE, 0),
    ArrowRight: () => player.pan(-STRIDE, 0),
    ArrowUp: () => player.pan(0, STRIDE),
    ArrowDown: () => player.pan(0, -STRIDE),
    "+": () => player.magnify(Math.SQRT2),
    "=": () => player.magnify(Math.SQRT2),
    "-": () => player.magnify(Math.SQRT1_2),
    0: () => player.fit(),
    " ": () => player.togglePlay(),
    ",": () => player.skip(-1),
    ".": () => player.skip(1),
    Home: () => player.stopAt(0),
    End: () => player.stopAt(Infinity),
    n: () => player.selectNext(1),
    p: () => player.selectNext(-1),
    l: () => player.toggleFollow(),
    f: () => player.toggleFullSize(),
    Escape: () => (player.isFullSize ? player.toggleFullSize() : player.select(null)),
  };
  area.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Tab" && player.isFullSize) return keepFocusIn(player.root, event);
    const isTaken = key === " " ? target.matches("button") : key.startsWith("Arrow") && target.matches("input, .remarks, .error, .facts");
    if (isTaken || !Object.hasOwn(keys, key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[key]();
  });
  // After a click, Space should play, and not press that button again. A key's click has no `detail`.
  player.root.addEventListener("click", ({ target, detail }) => {
    if (detail && target.closest("button")) player.leader.canvas.focus({ preventScroll: true });
  });
}

// Makes Tab go round within `root`, since what lies beneath it cannot be seen.
function keepFocusIn(root, event) {
  const stops = [...root.querySelectorAll("canvas, button, input")];
  const [end, start] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
  if (event.target !== end && event.target !== root) return;
  event.preventDefault();
  start.focus();
}
