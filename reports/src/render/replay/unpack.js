// Reads a replay. replay/table.rs describes the text, and replay/rows.rs what its numbers mean.

const DIGITS = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"]
  .forEach((digit, value) => (DIGITS[digit.charCodeAt(0)] = value));
const TURN = 2 * Math.PI;
const ANGLE_UNIT = TURN / 16384;
const SPIN_UNIT = 1 / 256;
const NORMAL_UNIT = 1 / 128;
const PAIR_POINTS = 16;

// Rows in order of key, in one array: each is its key and then `width` numbers.
class Table {
  constructor(width, cells = new Float64Array()) {
    Object.assign(this, { width, cells });
  }

  // The table of the next frame.
  changed(text) {
    if (!text) return this;
    const { cells: old, width } = this;
    const cells = [];
    let [at, from] = [0, 0];
    // Numbers can pass 32 bits, which rules out the bit operators.
    const number = () => {
      let bits = 0;
      for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
        digit = DIGITS[text.charCodeAt(at++)];
        bits += (digit % 32) * weight;
      }
      return bits % 2 ? -(bits + 1) / 2 : bits / 2;
    };
    const keepBelow = (key) => {
      while (old[from] < key) for (let cell = 0; cell <= width; cell++) cells.push(old[from++]);
    };
    for (let key = 0; at < text.length; key++) {
      const head = number();
      const count = head % 16;
      key += (head - count) / 16;
      keepBelow(key);
      const known = old[from] === key;
      if (count) cells.push(key);
      for (let cell = 0; count && cell < width; cell++) {
        cells.push((known ? old[from + 1 + cell] : 0) + (cell < count ? number() : 0));
      }
      for (let unused = width; unused < count; unused++) number();
      if (known) from += 1 + width;
    }
    keepBelow(Infinity);
    return new Table(width, Float64Array.from(cells));
  }

  // Makes something of each row and of the row with its key in `next`, or of the row twice.
  pairs(next, make) {
    const made = [];
    const stride = 1 + this.width;
    for (let at = 0, other = 0; at < this.cells.length; at += stride) {
      const row = this.cells.subarray(at, at + stride);
      while (next.cells[other] < row[0]) other += stride;
      made.push(make(row, next.cells[other] === row[0] ? next.cells.subarray(other, other + stride) : row));
    }
    return made;
  }
}

// One case's replay, which can be asked for any moment of the run.
class Track {
  constructor(replay) {
    this.replay = replay;
    const latest = { poses: new Table(7), fixed: new Table(7), contacts: new Table(0), joints: new Table(7), casts: new Table(8) };
    this.frames = replay.frames.map((frame) => {
      for (const name in latest) latest[name] = latest[name].changed(frame[name]);
      return { ...frame, ...latest, contacts: frame.contacts === undefined ? null : latest.contacts };
    });
    // The first step at which each body is awake.
    this.woke = replay.bodies.map(() => Infinity);
    for (const { step, poses: { cells } } of this.frames.toReversed()) {
      for (let at = 0; at < cells.length; at += 8) if (!cells[at + 7]) this.woke[cells[at]] = step;
    }
  }

  // Whether any frame has a row in the table of this name.
  has(table) {
    return this.frames.some((frame) => frame[table]?.cells.length);
  }

  appearance(body) {
    return this.replay.costumes[this.replay.bodies[body]];
  }

  // As a scenario would name it. A replay of format 1 knows only its group.
  name(body) {
    const member = this.replay.members?.[body];
    const group = this.appearance(body).name;
    return member === undefined ? group || "unnamed" : `${group}[${member}]`;
  }

  // The same for a body in every case of a scenario.
  identity(body) {
    return this.replay.members ? this.name(body) : `${body}`;
  }

  // The world at a step, which may lie between two frames. Its `contacts`, if they were recorded,
  // is a function that lists the pairs of bodies that may touch.
  at(step) {
    const { frames, replay: { quantum, hz, bodies, joint_groups: groups } } = this;
    const index = Math.max(frames.findLastIndex((frame) => frame.step <= step), 0);
    const [frame, next] = [frames[index], frames[index + 1] ?? frames[index]];
    const span = next.step - frame.step;
    const share = span ? Math.max(step - frame.step, 0) / span : 0;
    const mix = (row, later, cell, unit = quantum) => (row[cell] + (later[cell] - row[cell]) * share) * unit;
    const point = (row, later, cell, unit) => [mix(row, later, cell, unit), mix(row, later, cell + 1, unit)];
    const pose = (row, later) => {
      // Angles wrap, so the spin tells how many whole turns lie between two frames.
      const turned = (later[3] - row[3]) * ANGLE_UNIT;
      const spun = (((row[6] + later[6]) / 2) * SPIN_UNIT * span) / hz;
      const turns = later === row ? 0 : Math.round((spun - turned) / TURN);
      return {
        body: row[0],
        x: mix(row, later, 1),
        y: mix(row, later, 2),
        angle: row[3] * ANGLE_UNIT + (turned + turns * TURN) * share,
        velocity: point(row, later, 4),
        spin: mix(row, later, 6, SPIN_UNIT),
        awake: !row[7],
      };
    };
    // A step finds its contacts before it moves the bodies, so those of this picture are in either frame.
    const contacts = () => {
      const keys = [frame, next].flatMap(({ contacts }) => [...(contacts?.cells ?? [])]);
      const pairs = new Set(keys.map((key) => Math.floor(key / PAIR_POINTS)));
      return [...pairs].map((pair) => [Math.floor(pair / bodies.length), pair % bodies.length]);
    };
    const joint = (row, later) => {
      const [[x, y], [dx, dy]] = [point(row, later, 1), point(row, later, 3)];
      const [group, member] = [row[0] % groups.length, Math.floor(row[0] / groups.length)];
      return { ...groups[group], group, member, bodies: [row[5] - 1, row[6] - 1], anchors: [[x, y], [x + dx, y + dy]], isBroken: !!row[7] };
    };
    const cast = (row, later) => ({
      from: point(row, later, 1), to: point(row, later, 3), hit: !!row[5], radius: row[6] * quantum, normal: point(row, row, 7, NORMAL_UNIT),
    });
    const joints = frame.joints.pairs(next.joints, joint);
    if (this.fixed?.table !== frame.fixed) this.fixed = { table: frame.fixed, poses: frame.fixed.pairs(frame.fixed, pose) };
    return {
      step,
      alive: frame.alive,
      isOver: step > next.step,
      isEstimate: share > 0,
      poses: this.fixed.poses.concat(frame.poses.pairs(next.poses, pose)),
      contacts: frame.contacts || (step === 0 && next.contacts) ? contacts : null,
      joints: joints.filter(({ isBroken }) => !isBroken),
      broken: joints.filter(({ isBroken }) => isBroken),
      casts: frame.casts.pairs(next.casts, cast),
    };
  }
}
