// Where the picture and each place in the raster lie in the view, in CSS pixels.

import { current, latest, on, publish } from "./connection.js";
import { byId } from "./dom.js";

const PADDING = 6;
const WHOLE_SCALE_LOSS = 0.12; // the part of its size that a picture gives up for even pixels

const modulo = (value, length) => ((value % length) + length) % length;

/** The beam's path as rows of clocks, turned so that the screen is in one piece. */
class Raster {
  constructor(raster, placement) {
    this.lines = raster.lines;
    this.lineClocks = raster.line_clocks;
    this.clockWidth = raster.pixels_per_clock;
    this.lineHeight = placement.rows_per_line;
    const x = placement.x - raster.left * this.clockWidth;
    const y = placement.y - raster.top * this.lineHeight;
    this.box = {
      x: Math.min(0, x),
      y: Math.min(0, y),
      width: this.lineClocks * this.clockWidth,
      height: this.lines * this.lineHeight,
    };
    this.shift =
      Math.max(0, x) / this.clockWidth + (Math.max(0, y) / this.lineHeight) * this.lineClocks;
  }
}

class Geometry {
  constructor(screen, raster, isWhole, aspect, room) {
    Object.assign(this, { screen, raster, isWhole });
    this.box = isWhole ? raster.box : { x: 0, y: 0, ...screen };
    const most = Math.min(room.width / (this.box.width * aspect), room.height / this.box.height);
    const whole = Math.floor(most * devicePixelRatio) / devicePixelRatio;
    this.down = Math.max(0, whole >= most * (1 - WHOLE_SCALE_LOSS) ? whole : most);
    this.across = this.down * aspect;
    this.width = Math.round(this.box.width * this.across);
    this.height = Math.round(this.box.height * this.down);
  }

  get picture() {
    const { box, screen, across, down } = this;
    const sides = { left: -box.x * across, top: -box.y * down };
    return { ...sides, width: screen.width * across, height: screen.height * down };
  }

  /** A rectangle for each line that some clocks cover. */
  *pieces(line, clock, length) {
    const { lines, lineClocks, clockWidth, lineHeight, shift, box } = this.raster;
    let time = line * lineClocks + clock + shift;
    for (let left = Math.min(length, lines * lineClocks); left > 0;) {
      const column = modulo(time, lineClocks);
      const clocks = Math.min(left, lineClocks - column);
      const row = modulo(Math.floor(time / lineClocks), lines);
      const x = (box.x - this.box.x + column * clockWidth) * this.across;
      const y = (box.y - this.box.y + row * lineHeight) * this.down;
      yield [x, y, clocks * clockWidth * this.across, lineHeight * this.down];
      time += clocks;
      left -= clocks;
    }
  }

  point(line, clock) {
    const [[x, y, , height]] = this.pieces(line, clock, 1);
    return [x, y + height / 2];
  }

  beamAt(x, y) {
    const { lines, lineClocks, clockWidth, lineHeight, shift, box } = this.raster;
    const column = (x / this.across + this.box.x - box.x) / clockWidth;
    const row = Math.floor((y / this.down + this.box.y - box.y) / lineHeight);
    const time = modulo(Math.floor(row * lineClocks + column - shift), lines * lineClocks);
    return [Math.floor(time / lineClocks), time % lineClocks];
  }
}

function place(target, sides) {
  for (const [side, length] of Object.entries(sides))
    target.style[side] = `${Math.round(length)}px`;
}

let lastInputs;

function update() {
  const { program, screen } = latest;
  const state = current("state");
  if (!program?.raster || !screen || !state) return;
  const { clientWidth, clientHeight } = byId("stage");
  const room = { width: clientWidth - 2 * PADDING, height: clientHeight - 2 * PADDING };
  const raster = new Raster(program.raster, state.placement);
  const inputs = [screen, raster, state.timeline, program.pixel_aspect, room, devicePixelRatio];
  if (JSON.stringify(inputs) === lastInputs) return;
  lastInputs = JSON.stringify(inputs);
  const geometry = new Geometry(...inputs);
  const { width, height } = geometry;
  place(byId("view"), {
    width,
    height,
    left: (clientWidth - width) / 2,
    top: (clientHeight - height) / 2,
  });
  place(byId("picture"), geometry.picture);
  byId("view").classList.toggle("whole-raster", geometry.isWhole);
  publish("geometry", geometry);
}

on("state screen", update);
new ResizeObserver(update).observe(byId("stage"));
