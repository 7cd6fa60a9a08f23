// Unpacks each frame, and shows it with sharp edges at any size.

import { latest, on, publish } from "./connection.js";
import { byId } from "./dom.js";
import "./geometry.js";

const HEADER_WORDS = 4;
const OPAQUE = 0xff000000;

const canvas = byId("picture");
const context = canvas.getContext("2d", { alpha: false });
const unscaled = new OffscreenCanvas(1, 1);
let image;

function unpack(words, pixels) {
  let at = 0;
  for (let index = HEADER_WORDS; index < words.length; index++) {
    const end = at + (words[index] >>> 24) + 1;
    const colour = words[index] | OPAQUE;
    while (at < end) pixels[at++] = colour;
  }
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

on("picture", (data) => {
  const words = new Uint32Array(data);
  const [build, frame, width, height] = words;
  if (image?.width !== width || image?.height !== height) {
    image = new ImageData(width, height);
    Object.assign(unscaled, { width, height });
    publish("screen", { width, height });
  }
  unpack(words, new Uint32Array(image.data.buffer));
  draw();
  Object.assign(canvas.dataset, { build, frame });
  byId("no-picture").hidden = true;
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
