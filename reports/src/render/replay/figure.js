
const isScenery = (role) => role === "static" || role === "disabled";

// A body's shape as paths in its own coordinates: what is filled, its sensors, and its lines.
// A belt is a surface that runs, with its points in clockwise order.
function figureOf({ role, outline: { circle, points, parts } }) {
  parts ??= [{ points: points ?? [[0, 0]], radius: circle }];
  const figure = { low: [Infinity, Infinity], high: [-Infinity, -Infinity], thickness: Infinity, isOneShape: parts.length === 1, parts: [], belts: [] };
  for (let { points = [], radius = 0, line, sensor, speed } of parts) {
    radius = Math.max(radius, 0);
    for (const point of points) {
      figure.low = figure.low.map((low, axis) => Math.min(low, point[axis] - radius));
      figure.high = figure.high.map((high, axis) => Math.max(high, point[axis] + radius));
    }
    const isLine = line || (points.length < 3 && !radius);
    const isSensor = !!sensor || role === "sensor";
    if (points.length && role !== "disabled") figure.parts.push({ points, radius, isSensor, isClosed: !line && points.length > 2 });
    const path = new Path2D();
    if (speed && line) figure.belts.push({ points, speed });
    // All are wound one way, so that parts which overlap leave no hole.
    const area = points.reduce((sum, [x, y], at) => sum + points.at(at - 1)[0] * y - points.at(at - 1)[1] * x, 0);
    if (area < 0) points = points.toReversed();
    const around = points.reduce((sum, [x, y], at) => sum + Math.hypot(x - points.at(at - 1)[0], y - points.at(at - 1)[1]), 0);
    if (!isLine) figure.thickness = Math.min(figure.thickness, 2 * radius + (Math.abs(area) / around || 0));
    const outwards = (from, to) => Math.atan2(from[0] - to[0], to[1] - from[1]);
    points.forEach((point, at) => {
      if (!radius) path.lineTo(...point);
      else if (points.length === 1) path.arc(...point, radius, 0, TURN);
      else path.arc(...point, radius, outwards(points.at(at - 1), point), outwards(point, points[(at + 1) % points.length]));
    });
    if (!isLine) path.closePath();
    if (speed && !line && points.length) {
      const rim = points.flatMap(([x, y], at) => {
        const from = outwards(points.at(at - 1), [x, y]);
        const turn = points.length === 1 ? TURN : (outwards([x, y], points[(at + 1) % points.length]) - from + TURN) % TURN;
        return Array.from({ length: radius ? 17 : 1 }, (_, bit) => from + (turn * bit) / 16).map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
      });
      // A bare segment has one edge to draw on, so it shows its upper side.
      figure.belts.push({ points: isLine ? rim.toSorted((a, b) => a[0] - b[0]) : [...rim, rim[0]].reverse(), speed });
    }
    (figure[isLine ? "lines" : isSensor ? "sensors" : "solid"] ??= new Path2D()).addPath(path);
    if (points.length === 1 && !isScenery(role)) {
      // A spoke shows the spin.
      (figure.spokes ??= new Path2D()).moveTo(...points[0]);
      figure.spokes.lineTo(points[0][0] + radius, points[0][1]);
    }
  }
  if (!(figure.low[0] <= figure.high[0])) figure.low = figure.high = [0, 0];
  figure.middle = figure.low.map((low, axis) => (low + figure.high[axis]) / 2);
  figure.reach = Math.hypot(figure.high[0] - figure.low[0], figure.high[1] - figure.low[1]) / 2;
  return figure;
}
