
// The elements that tell a body's name, state, neighbours and joints.
function factsOf(pose, { track, world, touches, figures }) {
  // No more digits than were recorded.
  const digits = Math.min(Math.max(Math.floor(-Math.log10(track.replay.quantum)), 0), 8);
  const number = (value, places = digits) => (+value.toFixed(places)).toFixed(places).replace("-", "−");
  const pair = (values) => `(${values.map((value) => number(value)).join(", ")})`;
  const list = (names) => names.slice(0, 4).join(", ") + (names.length > 4 ? ` and ${names.length - 4} more` : "");
  const names = (poses) => list(poses.map(({ body }) => track.name(body)));
  const { role } = track.appearance(pose.body);
  const about = world.isEstimate ? "≈ " : "";
  const angle = Math.atan2(Math.sin(pose.angle), Math.cos(pose.angle));
  const lines = [`position ${about}${pair([pose.x, pose.y])} m, angle ${number(angle, 2)}`];
  if (track.replay.members && role !== "static") lines.push(`velocity ${about}${pair(pose.velocity)} m/s, spin ${number(pose.spin, 2)}`);
  const speeds = new Set(figures[track.replay.bodies[pose.body]].belts.map(({ speed }) => number(speed, 2)));
  if (speeds.size) lines.push(`surface ${list([...speeds])} m/s`);
  if (world.contacts && role !== "sensor" && role !== "disabled") {
    lines.push(`touches ${about}${names(touches.touchedBy(pose)) || (world.poses.length < world.alive ? "nothing that is shown" : "nothing")}`);
  }
  const sensed = names(touches.sensedWith(pose));
  if (sensed || role === "sensor") lines.push(`overlaps ${sensed || "nothing"}`);
  for (const [word, all] of [["joints", world.joints], ["broken", world.broken]]) {
    const joints = all.filter(({ bodies }) => bodies.includes(pose.body)).map(({ name, member, kind }) => `${name}[${member}] (${kind})`);
    if (joints.length) lines.push(`${word} ${list(joints)}`);
  }
  const state = role === "dynamic" && !pose.awake ? "asleep" : role;
  return [element("div", {}, element("b", {}, track.name(pose.body)), ` ${state}`), ...lines.map((line) => element("div", {}, line))];
}
