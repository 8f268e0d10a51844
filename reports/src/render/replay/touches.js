
// The points at which two parts are within `slack` of each other. A part is all that lies within
// its `radius` of a point, a line or a polygon.
function meetings(a, b, slack) {
  if ([0, 1].some((axis) => a.low[axis] > b.high[axis] + slack || b.low[axis] > a.high[axis] + slack)) return [];
  const found = [];
  for (const [part, other] of [[a, b], [b, a]]) {
    // A disc finds its own point.
    if (other.points.length === 1 && part.points.length > 1) continue;
    const [{ low, high }, reach] = [other, part.radius + slack];
    for (const point of part.points) {
      const isNear = point[0] >= low[0] - reach && point[0] <= high[0] + reach && point[1] >= low[1] - reach && point[1] <= high[1] + reach;
      if (isNear) found.push(...contactsOfDisc(point, part.radius, other, slack));
    }
  }
  if (!found.length) found.push(...crossings(a, b));
  return found;
}

function edgesOf({ points, isClosed }) {
  const edges = points.map(([bx, by], at) => ({ ax: points.at(at - 1)[0], ay: points.at(at - 1)[1], bx, by }));
  return isClosed || points.length === 1 ? edges : edges.slice(1);
}

// Each is halfway between the two surfaces.
function contactsOfDisc([x, y], radius, part, slack) {
  const near = [];
  let isInside = false;
  for (const { ax, ay, bx, by } of (part.edges ??= edgesOf(part))) {
    const dx = bx - ax;
    const dy = by - ay;
    if (ay > y !== by > y && x < ax + ((y - ay) / dy) * dx) isInside = !isInside;
    const along = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    const footX = ax + along * dx;
    const footY = ay + along * dy;
    const distance = Math.sqrt((x - footX) ** 2 + (y - footY) ** 2);
    if (distance > radius + part.radius + slack) continue;
    const share = distance ? (distance + part.radius - radius) / 2 / distance : 0;
    near.push({ distance, isOnFace: along > 0 && along < 1, point: [footX + share * (x - footX), footY + share * (y - footY)] });
  }
  if (isInside && part.isClosed) return [[x, y]];
  // A corner beside a face that is touched is no point of its own.
  const faces = near.filter(({ isOnFace }) => isOnFace);
  return (faces.length ? faces : near.sort((p, q) => p.distance - q.distance).slice(0, 1)).map(({ point }) => point);
}

// Where two outlines cross, as those of two long thin shapes can with no corner near the other.
function crossings(a, b) {
  const found = [];
  for (const { ax: px, ay: py, bx: qx, by: qy } of (a.edges ??= edgesOf(a))) {
    for (const { ax: rx, ay: ry, bx: sx, by: sy } of (b.edges ??= edgesOf(b))) {
      const cross = (qx - px) * (sy - ry) - (qy - py) * (sx - rx);
      const ours = ((rx - px) * (sy - ry) - (ry - py) * (sx - rx)) / cross;
      const theirs = ((rx - px) * (qy - py) - (ry - py) * (qx - px)) / cross;
      if (ours >= 0 && ours <= 1 && theirs >= 0 && theirs <= 1) found.push([px + ours * (qx - px), py + ours * (qy - py)]);
    }
  }
  return found;
}

// What touches in one picture. The engine says which pairs collide, and the shapes as they are
// drawn say whether and where they meet, so no dot lags behind its bodies or hangs in the air.
class Touches {
  constructor(pane) {
    const { world } = pane;
    Object.assign(this, { pane, world, poses: new Map(world.poses.map((pose) => [pose.body, pose])), pairs: world.contacts?.() ?? [] });
  }

  // The dots to draw, of the bodies that are `wanted`.
  points(wanted) {
    const poses = new Set(this.world.poses.filter(wanted));
    const pairs = [...this.known(), ...this.unexamined([...poses])];
    return pairs.filter(([a, b]) => poses.has(a) && poses.has(b)).flatMap(([a, b]) => this.between(a, b, false));
  }

  // The solid bodies that one touches.
  touchedBy(pose) {
    const pairs = [...this.known(), ...this.unexamined(this.around(pose))].filter((pair) => pair.includes(pose));
    return [...new Set(pairs.filter(([a, b]) => this.between(a, b, false).length).flat())].filter((other) => other !== pose);
  }

  // The sensors that a body is in, or the bodies that are in a sensor.
  sensedWith(pose) {
    const canMove = (it) => this.pane.canMove(it);
    return this.around(pose).filter((other) => other !== pose && [pose, other].some(canMove) && this.between(pose, other, true).length);
  }

  known() {
    return this.pairs.map((pair) => pair.map((body) => this.poses.get(body))).filter(([a, b]) => a && b);
  }

  // An engine has no contacts for a body that began asleep until it wakes. These are its pairs among `poses`.
  unexamined(poses) {
    const { pane, world } = this;
    const isUnexamined = (pose) => pane.isDynamic(pose) && pane.track.woke[pose.body] > world.step;
    if (!world.contacts || !poses.some(isUnexamined)) return [];
    const joined = new Set(world.joints.flatMap(({ bodies: [a, b] }) => [`${a} ${b}`, `${b} ${a}`]));
    const spans = poses.filter((pose) => !(pose.awake && pane.isDynamic(pose))).map((pose) => {
      const [[x, y], reach] = pane.circle(pose);
      return { pose, y, reach: reach * 1.1, left: x - reach * 1.1, right: x + reach * 1.1 };
    }).sort((a, b) => a.left - b.left);
    const pairs = [];
    spans.forEach((a, at) => {
      for (let b; (b = spans[++at])?.left <= a.right;) {
        const pair = Math.abs(a.y - b.y) <= a.reach + b.reach && [a.pose, b.pose];
        if (pair && pair.some(isUnexamined) && !joined.has(`${a.pose.body} ${b.pose.body}`)) pairs.push(pair);
      }
    });
    return pairs;
  }

  // The bodies that may reach one, itself included.
  around(pose) {
    const [[x, y], reach] = this.pane.circle(pose);
    return this.world.poses.filter((other) => {
      const [centre, radius] = this.pane.circle(other);
      return Math.hypot(centre[0] - x, centre[1] - y) <= 1.1 * (reach + radius);
    });
  }

  // Where two bodies' solid parts meet, or else where a solid part of one is in a sensor of the other.
  between(a, b, bySensor) {
    const { pane } = this;
    // Engines let resting shapes stand a few millimetres apart, and a replay rounds positions and angles.
    const resting = Math.min(0.01, 0.1 * Math.min(pane.figure(a).reach, pane.figure(b).reach));
    const rounding = 2 * pane.track.replay.quantum + [a, b].reduce((sum, pose) => sum + (pose.angle ? pane.figure(pose).reach * ANGLE_UNIT / 2 : 0), 0);
    const slack = bySensor ? 0 : Math.max(resting, rounding);
    const found = [];
    for (const ours of this.partsOf(a)) {
      for (const theirs of this.partsOf(b)) if (ours.isSensor + theirs.isSensor === +bySensor) found.push(...meetings(ours, theirs, slack));
    }
    return found;
  }

  // A body's parts, placed in the world.
  partsOf(pose) {
    const [cos, sin] = [Math.cos(pose.angle), Math.sin(pose.angle)];
    return (pose.parts ??= this.pane.figure(pose).parts.map((part) => {
      const points = part.points.map(([x, y]) => [pose.x + cos * x - sin * y, pose.y + sin * x + cos * y]);
      const edge = (pick, out) => [0, 1].map((axis) => points.reduce((far, point) => pick(far, point[axis]), points[0][axis]) + out);
      return { ...part, points, low: edge(Math.min, -part.radius), high: edge(Math.max, part.radius) };
    }));
  }
}
