
// What all the panes of a player look at. A region is its lower left and upper right corners, in metres.
class Camera {
  constructor(home) {
    this.home = home;
    this.size = [480, 300];
    this.show(home);
  }

  show([low, high]) {
    this.centre = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
    this.extent = [0, 1].map((axis) => high[axis] - low[axis]);
    this.magnification = 1;
  }

  // Widens the home view to take in a region, unless that would shrink the scene too much.
  include(target) {
    const across = ([low, high]) => Math.max(high[0] - low[0], high[1] - low[1]);
    const margin = 0.08 * across(this.home);
    const wider = [
      this.home[0].map((low, axis) => Math.min(low, target[0][axis] - margin)),
      this.home[1].map((high, axis) => Math.max(high, target[1][axis] + margin)),
    ];
    this.show(across(wider) <= 2 * across(this.home) ? wider : this.home);
  }

  // Moves to a point, unless it is well within the picture.
  reveal(point) {
    if (this.toPixels(point).some((at, axis) => Math.abs(at / this.size[axis] - 0.5) > 0.45)) this.centre = point;
  }

  // CSS pixels in a metre.
  get zoom() {
    return Math.min(this.size[0] / this.extent[0], this.size[1] / this.extent[1]) * this.magnification;
  }

  toPixels([x, y]) {
    const { size, centre, zoom } = this;
    return [size[0] / 2 + (x - centre[0]) * zoom, size[1] / 2 - (y - centre[1]) * zoom];
  }

  toMetres([across, down]) {
    const { size, centre, zoom } = this;
    return [centre[0] + (across - size[0] / 2) / zoom, centre[1] - (down - size[1] / 2) / zoom];
  }

  // Moves the picture by so many pixels.
  pan(across, down) {
    this.centre = [this.centre[0] - across / this.zoom, this.centre[1] + down / this.zoom];
  }

  // What is under the pixel `about` stays there.
  magnify(factor, about = this.size.map((side) => side / 2)) {
    const held = this.toMetres(about);
    this.magnification = Math.min(Math.max(this.magnification * factor, 2 ** -12), 2 ** 12);
    const moved = this.toPixels(held);
    this.pan(about[0] - moved[0], about[1] - moved[1]);
  }
}
