"use strict";

// Unpacks the frames that replay/codec.rs packs. Each pose is [body, x, y, angle, awake].
function unpack({ frames, bodies, quantum }) {
  const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const last = new Float64Array(bodies.length * 3);
  return frames.map(({ step, alive, poses: text }) => {
    let at = 0;
    // Numbers can pass 32 bits, which rules out the bit operators.
    const number = () => {
      let bits = 0;
      for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
        digit = DIGITS.indexOf(text[at++]);
        bits += (digit % 32) * weight;
      }
      return bits % 2 ? -(bits + 1) / 2 : bits / 2;
    };
    const poses = [];
    for (let body = 0; at < text.length; body++) {
      const head = number();
      body += Math.floor(head / 2);
      const [x, y, angle] = [0, 1, 2].map((part) => (last[body * 3 + part] += number()));
      poses.push([body, x * quantum, y * quantum, (angle / 1024) * 2 * Math.PI, head % 2 === 0]);
    }
    return { step, alive, poses };
  });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Draws frames on a canvas, through a camera that can be moved.
class Stage {
  constructor(canvas, { replay, colours, region }) {
    Object.assign(this, { canvas, replay, colours, region, pen: canvas.getContext("2d") });
    this.reset();
  }

  reset() {
    const [low, high] = this.region;
    this.centre = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
    this.magnification = 1;
  }

  // Pixels of the canvas in a metre.
  get zoom() {
    const [low, high] = this.region;
    const fit = Math.min(this.canvas.width / (high[0] - low[0]), this.canvas.height / (high[1] - low[1]));
    return fit * this.magnification;
  }

  place(x, y) {
    const { canvas, centre, zoom } = this;
    return [canvas.width / 2 + (x - centre[0]) * zoom, canvas.height / 2 - (y - centre[1]) * zoom];
  }

  // `ghosts` is a frame whose dynamic bodies are outlined over this one.
  draw(frame, ghosts) {
    const { canvas, pen, replay } = this;
    const shownWidth = canvas.clientWidth || 480;
    canvas.width = Math.round(shownWidth * Math.max(2, devicePixelRatio));
    canvas.height = Math.round((canvas.width * 5) / 8);
    this.pixel = canvas.width / shownWidth;
    const cell = this.grid();
    const costumeOf = (pose) => replay.costumes[replay.bodies[pose[0]]];
    const isDynamic = (pose) => costumeOf(pose).role === "dynamic";
    pen.lineJoin = pen.lineCap = "round";
    for (const pose of [...frame.poses.filter((pose) => !isDynamic(pose)), ...frame.poses.filter(isDynamic)]) {
      const { role, outline } = costumeOf(pose);
      const colour = this.colours[replay.bodies[pose[0]]];
      const size = this.trace(pose, outline);
      const isSegment = outline.points?.length === 2;
      pen.globalAlpha = role === "sensor" || (role === "dynamic" && !pose[4]) ? 0.45 : 1;
      pen.fillStyle = colour;
      pen.fill();
      if (isSegment || size > 2 * this.pixel) {
        pen.strokeStyle = isSegment ? colour : "#f6f8fa";
        pen.lineWidth = isSegment ? 2 * this.pixel : Math.min(this.pixel, size / 8);
        pen.stroke();
      }
    }
    Object.assign(pen, { globalAlpha: 0.6, strokeStyle: "#1b1f24", lineWidth: this.pixel / 2 });
    for (const pose of ghosts?.poses.filter(isDynamic) ?? []) {
      this.trace(pose, costumeOf(pose).outline);
      pen.stroke();
    }
    const label = cell >= 1 ? `${cell.toLocaleString("en")} m` : `${+(cell * 1000).toPrecision(1)} mm`;
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#1b1f24", strokeStyle: "#f6f8fa", lineWidth: 4 * this.pixel });
    pen.font = `${12 * this.pixel}px system-ui, sans-serif`;
    for (const write of ["strokeText", "fillText"]) pen[write](`grid: ${label}`, 8 * this.pixel, 18 * this.pixel);
  }

  // Draws a grid, and returns the side of its cells in metres.
  grid() {
    const { canvas, pen, zoom } = this;
    const rough = canvas.width / 4 / zoom;
    const decade = 10 ** Math.floor(Math.log10(rough));
    const cell = decade * [5, 2, 1].find((factor) => factor === 1 || factor * decade <= rough);
    const [x, y] = this.place(...this.centre.map((metres) => Math.round(metres / cell) * cell));
    pen.fillStyle = "#e4e7eb";
    for (let line = -8; line <= 8; line++) {
      pen.fillRect(x + line * cell * zoom, 0, this.pixel, canvas.height);
      pen.fillRect(0, y + line * cell * zoom, canvas.width, this.pixel);
    }
    return cell;
  }

  // Makes a body's outline the current path, and returns its radius in pixels.
  trace([, x, y, angle], { circle, points = [] }) {
    const { pen, zoom } = this;
    const [across, down] = this.place(x, y);
    const [cos, sin] = [Math.cos(angle) * zoom, Math.sin(angle) * zoom];
    const radius = (circle ?? Math.max(0, ...points.map((point) => Math.hypot(...point)))) * zoom;
    pen.beginPath();
    if (circle || radius < this.pixel) {
      pen.arc(across, down, Math.max(radius, 0.8 * this.pixel), -angle, 2 * Math.PI - angle);
      // A spoke shows the spin.
      if (radius > 4 * this.pixel) pen.lineTo(across, down);
    } else {
      for (const [u, v] of points) pen.lineTo(across + cos * u - sin * v, down - sin * u - cos * v);
      pen.closePath();
    }
    return radius;
  }
}

// Puts a player in the place of the still picture beside `script`.
function startPlayer(script) {
  const data = JSON.parse(script.textContent);
  const frames = unpack(data.replay);
  const picture = script.parentNode.querySelector("svg");
  const canvas = element("canvas", { role: "img", ariaLabel: picture.getAttribute("aria-label") });
  const stage = new Stage(canvas, data);
  const slider = element("input", { type: "range", max: frames.length - 1, ariaLabel: "Frame" });
  const readout = element("output", { ariaLive: "off" });
  const button = (text, title, onclick, className = "") =>
    element("button", { type: "button", title, className, onclick }, text);
  let timer = null;

  const show = (index = slider.valueAsNumber) => {
    const { step, alive } = frames[index];
    slider.value = index;
    readout.value = slider.ariaValueText =
      `step ${step.toLocaleString("en")} · ${(step / data.replay.hz).toFixed(2)} s · ` +
      `${alive.toLocaleString("en")} ${alive === 1 ? "body" : "bodies"}`;
    player.classList.toggle("zoomed", stage.magnification > 1);
    stage.draw(frames[index], ghosts.ariaPressed === "true" ? frames[0] : null);
  };
  const pause = () => {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  };
  const seek = (step) => {
    pause();
    const index = frames.findIndex((frame) => frame.step >= step);
    show(index < 0 ? frames.length - 1 : index);
  };
  const playFrom = (index) => {
    show(index);
    if (index === frames.length - 1) return pause();
    // In real time, unless that would be over in a blink or take minutes.
    const seconds = (frames[index + 1].step - frames[index].step) / data.replay.hz;
    timer = setTimeout(playFrom, Math.min(Math.max(1000 * seconds, 30), 400), index + 1);
    play.textContent = "Pause";
  };
  const redrawAfter = (change) => () => {
    change();
    show();
  };
  const magnify = (factor) =>
    redrawAfter(() => (stage.magnification = Math.min(Math.max(stage.magnification * factor, 2 ** -12), 2 ** 12)));

  const play = button("Play", "", () => (timer ? pause() : playFrom((slider.valueAsNumber + 1) % frames.length)), "play");
  const toggleGhosts = redrawAfter(() => (ghosts.ariaPressed = ghosts.ariaPressed !== "true"));
  const ghosts = button("First pose",  "Outline where the bodies started", toggleGhosts);
  // A drift is seen only against where the bodies began.
  ghosts.ariaPressed = data.failures.some(([name]) => name.startsWith("Drift"));
  const failures = data.failures.map(([name, step]) =>
    button(`✗ ${name}`, `Go to step ${step}`, () => seek(step), "failure"));
  const row = (...children) => element("div", { className: "controls" }, ...children);
  const player = element("div", { className: "player" },
    canvas,
    element("div", { className: "camera" },
      button("−", "Zoom out", magnify(0.5)),
      button("+", "Zoom in", magnify(2)),
      button("Fit", "Show the whole scene", redrawAfter(() => stage.reset()))),
    row(play, slider),
    row(readout, ghosts),
    ...(failures.length ? [row(...failures)] : []));

  slider.oninput = () => seek(frames[slider.valueAsNumber].step);
  let held = null;
  canvas.onpointerdown = (event) => {
    held = event;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onlostpointercapture = () => (held = null);
  canvas.onpointermove = (event) => {
    if (!held) return;
    stage.centre[0] -= ((event.clientX - held.clientX) * stage.pixel) / stage.zoom;
    stage.centre[1] += ((event.clientY - held.clientY) * stage.pixel) / stage.zoom;
    held = event;
    show();
  };
  addEventListener("resize", () => show());
  picture.replaceWith(player);
  seek(data.start);
}

document.querySelectorAll("script.replay").forEach(startPlayer);
