
const INK = "#1b1f24";
const PAPER = "#f6f8fa";
const FAILED = "#c4283c";
const SENSOR = "#e3c84b";
const CONTACT = "#e8730c";
const BROKEN = "#8a3ffc";
const CAST = "#0b57b0";
// A failure of this many bodies or fewer is ringed, and kept in the picture.
const FEW = 2;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// One case's picture, with its name above it and the facts of a body over it.
class Pane {
  constructor({ label, replay, colours, failures }, camera) {
    Object.assign(this, { camera, colours, failures, track: new Track(replay), figures: replay.costumes.map(figureOf) });
    this.canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: `Replay ${label}`.trim() });
    this.pen = this.canvas.getContext("2d");
    this.facts = element("div", { className: "facts", hidden: true });
    this.title = element("div", { className: "title", title: label }, label);
    this.root = element("div", { className: "pane" }, ...(label ? [this.title] : []),
      element("div", { className: "picture" }, this.canvas), this.facts);
    this.firstPoses = this.track.at(0).poses.filter((pose) => this.isDynamic(pose));
    this.mark(null);
  }

  isDynamic({ body }) {
    return this.track.appearance(body).role === "dynamic";
  }

  canMove({ body, awake }) {
    const { role } = this.track.appearance(body);
    return role === "sensor" ? awake : !isScenery(role);
  }

  figure({ body }) {
    return this.figures[this.track.replay.bodies[body]];
  }

  // Marks what this case's failure of a check blames.
  mark(check) {
    this.failure = this.failures.find((failure) => failure.check === check);
    this.culprit = new Set(this.failure?.bodies);
  }

  // Nothing is marked before it has failed.
  get hasFailed() {
    return this.world.step >= this.failure?.step;
  }

  isMarked({ body }) {
    return this.hasFailed && this.culprit.has(body);
  }

  // Steps are rounded, so that a frame's time gives the frame's own step.
  seek(seconds) {
    this.world = this.track.at(+(seconds * this.track.replay.hz).toFixed(6));
  }

  // The time of the frame of this step, or else of the first after it.
  timeOf(step) {
    return (this.track.frames.find((frame) => frame.step >= step)?.step ?? step) / this.track.replay.hz;
  }

  get touches() {
    return (this.world.touches ??= new Touches(this));
  }

  // The bodies that can move, or all if none can.
  get movers() {
    const movers = this.world.poses.filter((pose) => this.canMove(pose));
    return movers.length ? movers : this.world.poses;
  }

  isInSight(pose) {
    const [centre, reach] = this.circle(pose);
    const margin = reach * this.camera.zoom + 2;
    return this.camera.toPixels(centre).every((at, axis) => at >= -margin && at <= this.camera.size[axis] + margin);
  }

  find(identity) {
    return identity === null ? undefined : this.world.poses.find(({ body }) => this.track.identity(body) === identity);
  }

  // A circle around a body: its centre and its radius, in metres.
  circle(pose) {
    const { middle: [x, y], reach } = this.figure(pose);
    const [cos, sin] = [Math.cos(pose.angle), Math.sin(pose.angle)];
    return [[pose.x + cos * x - sin * y, pose.y + sin * x + cos * y], reach];
  }

  isBlamedJoint({ group, member }) {
    return this.failure?.joint?.[0] === group && this.failure.joint[1] === member;
  }

  // Circles around the few things that are blamed. Of a pair, the smaller shows where they meet.
  culprits() {
    const blamed = this.world.poses.filter(({ body }) => this.culprit.has(body));
    const bodies = blamed.length > FEW ? [] : blamed;
    const smallest = bodies.map((pose) => this.circle(pose)).sort((a, b) => a[1] - b[1]).slice(0, 1);
    return [...smallest, ...this.world.joints.filter((joint) => this.isBlamedJoint(joint)).map(({ anchors }) => [anchors[1], 0])];
  }

  // Makes the pen draw in a body's own coordinates.
  enter({ x, y, angle }) {
    const scale = this.camera.zoom * this.density;
    const [cos, sin] = [Math.cos(angle) * scale, Math.sin(angle) * scale];
    const [across, down] = this.camera.toPixels([x, y]);
    this.pen.setTransform(cos, -sin, -sin, -cos, across * this.density, down * this.density);
  }

  // The body at a pixel, or else one within `slack` pixels of it. What moves is on top.
  pick(pixel, slack) {
    const { pen, camera } = this;
    const [x, y] = camera.toMetres(pixel);
    const near = this.world.poses.filter((pose) => {
      const [centre, radius] = this.circle(pose);
      return Math.hypot(centre[0] - x, centre[1] - y) <= radius + slack / camera.zoom;
    }).reverse();
    const at = pixel.map((pixels) => pixels * this.density);
    pen.lineWidth = (2 * slack) / camera.zoom;
    const hits = (test) => (pose) => {
      const { solid, sensors, lines } = this.figure(pose);
      this.enter(pose);
      return test([solid, sensors].filter(Boolean), lines);
    };
    const inside = hits((filled) => filled.some((path) => pen.isPointInPath(path, ...at)));
    const beside = hits((filled, lines) => [...filled, lines].some((path) => path && pen.isPointInStroke(path, ...at)));
    const dynamic = near.filter((pose) => this.isDynamic(pose));
    const pose = dynamic.find(inside) ?? dynamic.find(beside) ?? near.find(inside) ?? near.find(beside);
    return pose ? this.track.identity(pose.body) : null;
  }

  // `shown` says which layers are on, and `chosen` is the identity of the body to describe.
  draw(shown, chosen) {
    const { canvas, pen, camera, world } = this;
    this.density = devicePixelRatio;
    const [width, height] = camera.size.map((side) => Math.round(side * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.lineJoin = pen.lineCap = "round";
    const inPixels = () => {
      pen.setTransform(this.density, 0, 0, this.density, 0, 0);
      pen.globalAlpha = 1;
    };
    inPixels();
    const cell = this.grid();
    this.bodies(shown.sleep);
    const chosenPose = this.find(chosen);
    if (shown.start) for (const pose of this.firstPoses) this.outline(pose, 0.5, 0.6);
    if (chosenPose) this.outline(chosenPose, 2, 1);
    inPixels();
    if (chosenPose) this.ring(...this.circle(chosenPose), INK, 6);
    if (shown.casts) this.casts();
    this.joints(shown.joints);
    if (shown.contacts) this.dots(this.touches.points((pose) => this.isInSight(pose)), 2.5, CONTACT);
    const [culprit] = this.culprits();
    if (culprit && this.hasFailed && !this.ring(...culprit, FAILED)) this.inset(...culprit, shown);
    inPixels();
    const notes = [cell >= 1 ? `grid: ${cell.toLocaleString("en")} m` : `grid: ${+(cell * 1000).toPrecision(1)} mm`];
    if (world.isOver) notes.push("this run has ended");
    if (world.poses.length < world.alive) notes.push(`${world.poses.length.toLocaleString("en")} bodies shown`);
    if (shown.contacts && !world.contacts) notes.push("no record of contacts at this step");
    Object.assign(pen, { fillStyle: INK, strokeStyle: PAPER, lineWidth: 4, font: "12px system-ui, sans-serif" });
    notes.forEach((note, line) => ["strokeText", "fillText"].forEach((write) => pen[write](note, 8, 18 + 15 * line)));
    this.describe(chosenPose);
  }

  // Draws a grid, and returns the side of its cells in metres.
  grid() {
    const { pen, camera } = this;
    const rough = Math.max(...camera.size) / 4 / camera.zoom;
    const decade = 10 ** Math.floor(Math.log10(rough));
    const cell = decade * [5, 2, 1].find((factor) => factor === 1 || factor * decade <= rough);
    const [x, y] = camera.toPixels(camera.centre.map((metres) => Math.round(metres / cell) * cell));
    pen.fillStyle = "#e4e7eb";
    for (let line = -8; line <= 8; line++) {
      pen.fillRect(x + line * cell * camera.zoom, 0, 1, camera.size[1]);
      pen.fillRect(0, y + line * cell * camera.zoom, camera.size[0], 1);
    }
    return cell;
  }

  bodies(showsSleep) {
    const depth = (pose) => (this.isMarked(pose) ? 2 : +this.isDynamic(pose));
    for (const level of [0, 1, 2]) for (const pose of this.world.poses) if (depth(pose) === level) this.body(pose, showsSleep);
  }

  body(pose, showsSleep) {
    const { pen, camera } = this;
    if (!this.isInSight(pose)) return;
    const { reach } = this.figure(pose);
    const [radius, isMarked] = [reach * camera.zoom, this.isMarked(pose)];
    const colour = isMarked ? FAILED : this.colours[this.track.replay.bodies[pose.body]];
    const { solid, sensors, lines, spokes, belts, thickness, isOneShape } = this.figure(pose);
    this.enter(pose);
    pen.globalAlpha = showsSleep && !pose.awake && !isMarked && this.isDynamic(pose) ? 0.45 : 1;
    pen.fillStyle = colour;
    if (radius < 1) {
      // Too small for its shape to show, or a body that has none.
      const side = (reach ? 1.6 : 4) / camera.zoom;
      return pen.fillRect(-side / 2, -side / 2, side, side);
    }
    if (this.track.appearance(pose.body).role === "disabled") {
      pen.setLineDash([4 / camera.zoom, 4 / camera.zoom]);
      this.outline(pose, 1, 0.6);
      pen.setLineDash([]);
      pen.globalAlpha = 0.25;
      return solid && pen.fill(solid);
    }
    // A pale edge parts a body from its neighbours, but would wipe out a thin one, and cut up one of several shapes.
    const pixels = thickness * camera.zoom;
    Object.assign(pen, { strokeStyle: PAPER, lineWidth: Math.min(1, pixels / 8) / camera.zoom });
    if (solid) pen.fill(solid);
    if (solid && isOneShape && pixels > 2) pen.stroke(solid);
    if (spokes && pixels > 10) pen.stroke(spokes);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 0.75 / camera.zoom });
    if (solid && (!isOneShape || (pixels < 1 && radius > 3))) pen.stroke(solid);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 / camera.zoom });
    if (lines) pen.stroke(lines);
    Object.assign(pen, { fillStyle: isMarked ? FAILED : SENSOR, globalAlpha: 0.45 });
    if (sensors) pen.fill(sensors);
    if (radius > 8) for (const belt of belts) this.belt(belt, reach);
  }

  // Arrowheads that move with a running surface. The pen is in the body's coordinates.
  belt({ points, speed }, reach) {
    const { pen, camera: { zoom } } = this;
    const gap = 2 ** Math.ceil(Math.log2(Math.max(24 / zoom, reach / 200)));
    const size = (3.5 * Math.sign(speed)) / zoom;
    let along = ((((speed * this.world.step) / this.track.replay.hz) % gap) + gap) % gap;
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1.5 / zoom, globalAlpha: 1 }).beginPath();
    for (const { ax, ay, bx, by } of edgesOf({ points })) {
      const length = Math.hypot(bx - ax, by - ay);
      const [dx, dy] = [(bx - ax) / length, (by - ay) / length];
      for (; along < length; along += gap) {
        const [x, y] = [ax + along * dx, ay + along * dy];
        pen.moveTo(x - size * (dx + dy), y - size * (dy - dx));
        pen.lineTo(x, y);
        pen.lineTo(x - size * (dx - dy), y - size * (dy + dx));
      }
      along -= length;
    }
    pen.stroke();
  }

  outline(pose, pixels, globalAlpha) {
    const { solid, sensors, lines } = this.figure(pose);
    this.enter(pose);
    Object.assign(this.pen, { globalAlpha, strokeStyle: INK, lineWidth: pixels / this.camera.zoom });
    for (const path of [solid, sensors, lines]) if (path) this.pen.stroke(path);
  }

  dots(points, radius, colour) {
    const { pen, camera } = this;
    pen.fillStyle = colour;
    // In a large pile, many dots fall on one spot.
    const taken = new Set();
    for (const point of points) {
      const [x, y] = camera.toPixels(point);
      const spot = Math.round(x / radius) * 2 ** 16 + Math.round(y / radius);
      if (taken.has(spot)) continue;
      taken.add(spot);
      pen.beginPath();
      pen.arc(x, y, radius, 0, TURN);
      pen.fill();
    }
  }

  line(ends, lineWidth, strokeStyle) {
    const { pen, camera } = this;
    Object.assign(pen, { lineWidth, strokeStyle }).beginPath();
    for (const end of ends) pen.lineTo(...camera.toPixels(end));
    pen.stroke();
  }

  // Each is a dot on either body, and a line between them. A marked one is drawn even if the rest are not.
  // A target has a ring, and a cross stays where a joint has broken.
  joints(all) {
    const radius = this.world.joints.length > 500 ? 1 : 2;
    for (const joint of this.world.joints) {
      const isMarked = this.hasFailed && this.isBlamedJoint(joint);
      if (!all && !isMarked) continue;
      this.pen.setLineDash(["Target", "Apart"].includes(joint.kind) ? [4, 4] : []);
      this.line(joint.anchors, isMarked ? 3 : 1, isMarked ? FAILED : INK);
      this.pen.setLineDash([]);
      if (joint.kind === "Target") this.ring(joint.anchors[0], 0, INK);
      this.dots(joint.anchors, isMarked ? 4 : radius, isMarked ? FAILED : INK);
    }
    const arm = 5 / this.camera.zoom;
    for (const { anchors: [, [x, y]] } of all ? this.world.broken : []) {
      for (const rise of [arm, -arm]) this.line([[x - arm, y - rise], [x + arm, y + rise]], 2, BROKEN);
    }
  }

  casts() {
    const { pen, camera } = this;
    for (const { from, to, radius, hit, normal } of this.world.casts) {
      pen.globalAlpha = hit ? 1 : 0.4;
      this.line([from, to], 1, CAST);
      pen.beginPath();
      pen.arc(...camera.toPixels(to), Math.max(radius, 0) * camera.zoom, 0, TURN);
      pen.stroke();
      if (hit) this.dots([to], 2.5, CAST);
      // A circle touches a radius away from where its centre stops.
      const along = (metres) => to.map((at, axis) => at + normal[axis] * (metres - radius));
      if (hit) this.line([along(0), along(16 / camera.zoom)], 2.5, CAST);
    }
    pen.globalAlpha = 1;
  }

  // Rings what is too small to stand out, and points from the edge at what is out of sight.
  // Returns whether it is in sight.
  ring(centre, reach, strokeStyle, smallest = 16) {
    const { pen, camera } = this;
    const pixel = camera.toPixels(centre);
    const [x, y] = pixel.map((at, axis) => Math.min(Math.max(at, 0), camera.size[axis]));
    const [away, radius] = [Math.hypot(pixel[0] - x, pixel[1] - y), reach * camera.zoom];
    Object.assign(pen, { lineWidth: 2, strokeStyle }).beginPath();
    if (away > radius) {
      const towards = Math.atan2(pixel[1] - y, pixel[0] - x);
      const back = (turn, length) => [x - length * Math.cos(towards + turn), y - length * Math.sin(towards + turn)];
      for (const point of [back(0.6, 16), back(0, 3), back(0, 30), back(0, 3), back(-0.6, 16)]) pen.lineTo(...point);
    } else if (radius < smallest) {
      pen.arc(...pixel, radius + 8, 0, TURN);
    }
    pen.stroke();
    return away <= radius;
  }

  // Shows what is out of sight in a window of its own, in the lower left corner, and says where it is.
  inset(centre, reach, shown) {
    const { pen, camera } = this;
    const [width, height] = [112, 84];
    const box = [6, camera.size[1] - height - 6, width, height];
    const lens = Object.assign(new Camera(camera.home), { size: camera.size, centre });
    if (reach) lens.magnification = 20 / reach / lens.zoom;
    lens.pan(box[0] + (width - camera.size[0]) / 2, box[1] + (height - camera.size[1]) / 2 - 6);
    pen.save();
    pen.beginPath();
    pen.rect(...box);
    Object.assign(pen, { fillStyle: PAPER, strokeStyle: INK, lineWidth: 2 }).stroke();
    pen.fill();
    pen.clip();
    pen.save();
    this.camera = lens;
    this.bodies(shown.sleep);
    pen.restore();
    this.joints(shown.joints);
    this.camera = camera;
    Object.assign(pen, { fillStyle: INK, textAlign: "center", font: "11px system-ui, sans-serif" });
    const place = centre.map((metres) => `${+metres.toPrecision(4)}`.replace("-", "−")).join(", ");
    pen.fillText(`at (${place})`, box[0] + width / 2, box[1] + height - 5, width - 4);
    pen.restore();
  }

  // The box takes the half of the picture that the body is not in.
  describe(pose) {
    const { facts, camera } = this;
    facts.hidden = !pose;
    facts.replaceChildren(...(pose ? factsOf(pose, this) : []));
    if (pose) facts.classList.toggle("left", camera.toPixels(this.circle(pose)[0])[0] > camera.size[0] / 2 + 1);
  }
}
