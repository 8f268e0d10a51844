
// When the page last scrolled. A wheel that is scrolling it past a picture must not start to zoom.
let lastScroll = -Infinity;
addEventListener("wheel", (event) => event.defaultPrevented || (lastScroll = event.timeStamp), { passive: true });

// Turns the mouse, fingers and keys on a pane's picture into moves of the player.
function listen(pane, player) {
  const { canvas } = pane;
  // Where each pointer that is down was last seen, and how far they have moved since the first came down.
  const held = new Map();
  let travel = 0;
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
    travel = held.size ? Infinity : 0;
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
    player.pan(middle[0] - before.middle[0], middle[1] - before.middle[1]);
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
    f: () => player.toggleFullSize(),
  };
  canvas.onkeydown = (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
}
