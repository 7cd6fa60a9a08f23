// A bar for the busy time of each pass of the main loop. A click goes to that pass.

import { latest, on, request } from "./connection.js";
import { byId, count, fill, grouped } from "./dom.js";

const HEADROOM = 1.15;
const MOST_BUDGETS = 3; // a taller bar is cut off, or one long pause would flatten the rest
const WIDEST_BAR = 12;

const canvas = byId("graph");
const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
let loop;
let next; // held back while the pointer is aiming at a bar
let pointed = null;

const barWidth = () => Math.min(WIDEST_BAR, canvas.clientWidth / loop.passes.length);
const passAt = ({ offsetX }) => loop.passes[Math.floor(offsetX / barWidth())] ?? null;

function isPresent({ start, period }) {
  const { paused, clock } = latest.state ?? {};
  return paused && start <= clock && clock < start + period;
}

function draw() {
  if (!loop || !canvas.clientWidth) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const most = Math.max(HEADROOM * loop.budget, ...loop.passes.map((each) => each.busy));
  const scale = height / Math.min(most, MOST_BUDGETS * loop.budget);
  const [step, usual, dropped, chosen] = [barWidth(), ...["quiet", "bad", "link"].map(colour)];
  loop.passes.forEach((pass, index) => {
    const tall = Math.max(1, pass.busy * scale);
    const isChosen = pass === pointed || isPresent(pass);
    context.fillStyle = isChosen ? chosen : pass.dropped ? dropped : usual;
    context.fillRect(index * step, height - tall, step > 4 ? step - 1 : step, tall);
  });
  context.fillStyle = colour("accent");
  context.fillRect(0, Math.round(height - loop.budget * scale), width, 1);
  fill("graph-caption", pointed ? describe(pointed) : legend());
}

const legend = () =>
  `Busy time of each pass. The line is the usual period, ${grouped(loop.budget)} clocks. ` +
  "Click a bar to go to that pass.";

const describe = ({ frame, busy, period, frames, dropped }) =>
  `Frame ${grouped(frame)}: ${grouped(busy)} clocks busy of ${grouped(period)}` +
  (dropped ? `. Dropped: it took ${count(frames, "frame")}.` : "");

export function showGraph(found) {
  next = found?.passes ? found : undefined;
  if (pointed && next) return;
  [loop, pointed] = [next, null];
  byId("graph-box").hidden = !loop;
  draw();
}

canvas.onpointermove = (event) => {
  pointed = passAt(event);
  draw();
};
canvas.onpointerleave = () => {
  pointed = null;
  showGraph(next);
};
canvas.onclick = (event) => {
  const pass = passAt(event);
  if (pass) request("go", { frame: pass.frame, clock: pass.start + 1 });
};

on("state", ({ paused }) => paused && draw());
new ResizeObserver(draw).observe(canvas);
