// Draws the timeline, beam breakpoints and the beam over the picture.

import { current, latest, on } from "./connection.js";
import { byId, element, fill } from "./dom.js";

const HANDLER_COLOURS = ["#ffb02e", "#46c8ff", "#78e16e", "#ff78c8", "#bea0ff"];
const WRITE_COLOURS = [
  "#ff4646",
  "#ffffff",
  "#fff046",
  "#3cffd2",
  "#d76eff",
  "#ff9d5c",
  "#7da2ff",
  "#a4ff5c",
  "#ff9ed8",
  "#b99a6b",
];
const STALL_COLOURS = {
  DMA: "#00000048",
  WSYNC: "#3d55f5",
  "slow chip": "#d0482080",
  halted: "#2a8c8c1a",
};
const OTHER_STALLS = "#80808070";
const THINNEST_HANDLER = 3;
const RING = 6;
const RULER_STEPS = [16, 32, 64];

const canvas = byId("overlay");
const context = canvas.getContext("2d");

/** A name keeps its colour from frame to frame. */
function colouring(colours) {
  const given = new Map();
  return (name) => {
    if (!given.has(name)) given.set(name, colours[given.size % colours.length]);
    return given.get(name);
  };
}

const handlerColour = colouring(HANDLER_COLOURS);
const writeColour = colouring(WRITE_COLOURS);
const stallColour = (name) => STALL_COLOURS[name] ?? OTHER_STALLS;

export const shownTimeline = () => (latest.geometry?.isWhole ? current("timeline") : undefined);

function drawStalls(geometry, stalls) {
  for (const [name, numbers] of Object.entries(stalls)) {
    context.fillStyle = stallColour(name);
    context.beginPath();
    for (let at = 0; at < numbers.length; at += 3) {
      for (const piece of geometry.pieces(...numbers.slice(at, at + 3))) context.rect(...piece);
    }
    context.fill();
  }
}

/** The picture shows through the middle of a long one. */
function drawHandler(geometry, { name, line, clock, length }) {
  const pieces = [...geometry.pieces(line, clock, length)];
  context.fillStyle = `${handlerColour(name)}58`;
  context.beginPath();
  for (const piece of pieces.slice(1, -1)) context.rect(...piece);
  context.fill();
  context.fillStyle = handlerColour(name);
  for (const [x, y, width, height] of [pieces[0], pieces.at(-1)].filter(Boolean)) {
    const thickness = Math.max(height, THINNEST_HANDLER);
    context.fillRect(x, y + (height - thickness) / 2, width, thickness);
  }
}

function drawWrite(geometry, { register, line, clock }) {
  const [x, y] = geometry.point(line, clock);
  context.fillStyle = writeColour(register);
  context.strokeStyle = "#000";
  const diamond = new Path2D(`M${x} ${y - 4.5}l4.5 4.5l-4.5 4.5l-4.5 -4.5z`);
  context.fill(diamond);
  context.stroke(diamond);
}

function drawRuler(geometry) {
  const { lines } = geometry.raster;
  const step =
    RULER_STEPS.find((each) => (each * geometry.height) / lines > 36) ?? RULER_STEPS.at(-1);
  context.font = "10px system-ui, sans-serif";
  context.textAlign = "right";
  for (let line = 0; line < lines; line += step) {
    const y = Math.round(geometry.point(line, 0)[1]);
    context.fillStyle = "#ffffff1c";
    context.fillRect(0, y, geometry.width, 1);
    context.fillStyle = "#aab2c3";
    if (y + 12 < geometry.height) context.fillText(line, geometry.width - 3, y + 11);
  }
}

/** In the blank, where only the timeline shows it, it is drawn hollow at the nearest edge. */
function drawBeam(geometry, beam) {
  const [x, y] = geometry.point(...beam);
  const within = (at, size) => (at < 0 ? RING + 2 : at > size ? size - RING - 2 : at);
  const [left, top] = [within(x, geometry.width), within(y, geometry.height)];
  context.fillStyle = "#ffb02e80";
  if (top === y) context.fillRect(0, Math.round(y) - 0.5, geometry.width, 1);
  for (const [colour, width] of [
    ["#000", 4],
    ["#ffb02e", 2],
  ]) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width, fillStyle: "#fff" });
    context.beginPath();
    context.arc(left, top, RING, 0, 2 * Math.PI);
    context.stroke();
  }
  if (left === x && top === y) context.fillRect(x - 1.5, y - 1.5, 3, 3);
}

function drawBreakpoint(geometry, beam) {
  Object.assign(context, { fillStyle: "#f2545b", strokeStyle: "#000" });
  context.beginPath();
  context.arc(...geometry.point(...beam), 4, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

let lastDrawn = [];

function draw() {
  const { geometry, state } = latest;
  if (!geometry) return;
  const timeline = shownTimeline();
  const places = state.breakpoints
    .filter((each) => each.beam && !each.fault)
    .map((each) => each.beam);
  const wanted = [geometry, timeline, String(places), String(state.paused && state.beam)];
  if (wanted.every((each, index) => each === lastDrawn[index])) return;
  lastDrawn = wanted;
  canvas.width = geometry.width * devicePixelRatio;
  canvas.height = geometry.height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  if (geometry.isWhole) drawRuler(geometry);
  if (timeline) {
    for (const handler of timeline.handlers) drawHandler(geometry, handler);
    drawStalls(geometry, timeline.stalls);
    for (const write of timeline.writes) drawWrite(geometry, write);
  }
  for (const beam of places) drawBreakpoint(geometry, beam);
  if (state.paused) drawBeam(geometry, state.beam);
}

/** The commonest come first. */
function legend(names, shape, colourOf) {
  const groups = [...Map.groupBy(names, String).values()].sort((a, b) => b.length - a.length);
  return groups.map(([name]) => {
    const swatch = element(`i.${shape}`);
    swatch.style.background = colourOf(name);
    return element("span", swatch, name);
  });
}

on("timeline", ({ handlers, stalls, writes }) => {
  fill(
    "legend",
    legend(handlers.map((each) => each.name).sort(), "span", handlerColour),
    legend(Object.keys(stalls).sort(), "span", stallColour),
    legend(writes.map((each) => each.register).sort(), "write", writeColour),
  );
});
on("program", () => fill("legend"));
on("state", ({ timeline }) => (byId("legend").hidden = !timeline));
on("geometry state timeline", draw);
