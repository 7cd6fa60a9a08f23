// Unpacks each frame, and shows it with sharp edges at any size.

import { latest, on, publish } from "./connection.js";
import { byId } from "./dom.js";
import "./geometry.js";
import { decompress } from "./lz4.js";

const HEADER_WORDS = 7;
const OPAQUE = 0xff000000;

const canvas = byId("picture");
const context = canvas.getContext("2d", { alpha: false });
const unscaled = new OffscreenCanvas(1, 1);
let image;
let bytes = new Uint8Array();
let tables = []; // of colours: one for each row that a line has on the screen

function colour(values, width, pixels) {
  let to = 0;
  for (let start = 0; start < values.length; start += width) {
    for (const table of tables)
      for (let at = start; at < start + width; at++) pixels[to++] = table[values[at]];
  }
}

function widen(bytes, depth, pixels) {
  for (let to = 0, at = 0; to < pixels.length; at += depth)
    pixels[to++] = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | OPAQUE;
}

/** A pixel of one or two bytes is a place in the tables. A longer one starts with its RGB. */
function unpack(block, width, lines, depth, across, down) {
  if (bytes.length !== width * lines * depth) bytes = new Uint8Array(width * lines * depth);
  if (block.length < bytes.length) decompress(block, bytes);
  else bytes.set(block);
  const height = depth > 2 ? lines : lines * tables.length;
  if (image?.width !== width || image?.height !== height) {
    image = new ImageData(width, height);
    Object.assign(unscaled, { width, height });
  }
  if (latest.screen?.width !== width * across || latest.screen?.height !== height * down)
    publish("screen", { width: width * across, height: height * down });
  const pixels = new Uint32Array(image.data.buffer);
  if (depth > 2) widen(bytes, depth, pixels);
  else colour(depth === 1 ? bytes : new Uint16Array(bytes.buffer), width, pixels);
}

function draw() {
  if (canvas.width === image.width && canvas.height === image.height) {
    context.putImageData(image, 0, 0);
    return;
  }
  unscaled.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(unscaled, 0, 0, canvas.width, canvas.height);
}

on("colours", (message) => {
  tables = message.tables.map((digits) => {
    const rgb = Uint8Array.from(digits.match(/../g), (pair) => parseInt(pair, 16));
    const table = new Uint32Array(rgb.length / 3);
    widen(rgb, 3, table);
    return table;
  });
});

let changed; // the latest picture, until it is drawn
let shown; // its build and frame, likewise

function show() {
  if (changed) {
    unpack(...changed);
    draw();
  }
  Object.assign(canvas.dataset, shown);
  byId("no-picture").hidden = true;
  changed = shown = undefined;
}

// A header alone means that the picture is as it was. A tab that is hidden draws nothing.
on("picture", (data) => {
  const [build, frame, ...size] = new Uint32Array(data, 0, HEADER_WORDS);
  const block = new Uint8Array(data, 4 * HEADER_WORDS);
  if (block.length) changed = [block, ...size];
  if (!shown) requestAnimationFrame(show);
  shown = { build, frame };
});

// Pixels are enlarged a whole number of times, and only the remainder is smoothed. That keeps
// them both sharp and of one size.
on("geometry", ({ across, down }) => {
  const times = (scale) => Math.max(1, Math.ceil(scale * devicePixelRatio - 0.1));
  canvas.width = latest.screen.width * times(across);
  canvas.height = latest.screen.height * times(down);
  draw();
});

on("program", ({ raster }) => {
  byId("view").hidden = !raster;
  if (!raster)
    Object.assign(byId("no-picture"), { hidden: false, textContent: "This machine has no screen" });
});
