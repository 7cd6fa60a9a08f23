// A small scope for each channel of sound. A click on one mutes it.

import { latest, on, request } from "./connection.js";
import { button, byId, count, element, fill, titled } from "./dom.js";

const [WIDTH, HEIGHT] = [128, 36];
const LEAST_RANGE = 0.01; // so that a whisper is not drawn as large as a note
const FORGETTING = 0.998; // of the loudest that a channel has been, in each frame

let scopes = [];
let isDue = false;

function scopeOf(name, number) {
  const canvas = Object.assign(element("canvas"), { width: 2 * WIDTH, height: 2 * HEIGHT });
  const isMuted = () => latest.state.muted.includes(name);
  const toggle = button([canvas, element("span", name)], () =>
    request("mute", { channel: name, is_muted: !isMuted() }),
  );
  toggle.ariaLabel = `Mute channel ${name}`;
  return { name, number, canvas, toggle: titled(toggle, toggle.ariaLabel), range: LEAST_RANGE };
}

/** Half of the frame, from where it first rises through its middle, so that a note stands still. */
function draw(scope, levels) {
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const middle = (low + high) / 2;
  const rise = levels.findIndex((level, at) => levels[at - 1] < middle && level >= middle);
  const start = rise > 0 && rise < WIDTH ? rise - 1 : 0;
  scope.range = Math.max(LEAST_RANGE, high - low, scope.range * FORGETTING);
  const context = scope.canvas.getContext("2d");
  context.reset();
  context.scale(2, 2);
  context.strokeStyle = getComputedStyle(scope.canvas).color;
  for (let x = 0; x < WIDTH; x++)
    context.lineTo(x, HEIGHT * (0.5 - (0.85 * (levels[start + x] - middle)) / scope.range));
  context.stroke();
}

function drawAll() {
  isDue = false;
  const points = latest.scopes;
  if (points?.length !== scopes.length * 2 * WIDTH) return;
  for (const each of scopes)
    draw(each, points.subarray(each.number * 2 * WIDTH, (each.number + 1) * 2 * WIDTH));
  const { delay, gaps } = latest.sound_delay ?? {};
  if (delay) fill("sound-status", `${Math.round(1000 * delay)} ms behind the machine, ${count(gaps, "gap")}`);
}

on("program", ({ channels }) => {
  if (String(channels) === String(scopes.map((each) => each.name))) return;
  scopes = channels.map(scopeOf);
  const byName = (a, b) => a.name.localeCompare(b.name, "en", { numeric: true });
  fill("scopes", scopes.toSorted(byName).map(({ toggle }) => toggle));
});

on("state", ({ muted }) => {
  for (const { name, toggle } of scopes) toggle.ariaPressed = muted.includes(name);
});

on("sound", ({ isOn }) => isOn || fill("sound-status", "Sound is off."));

on("scopes", () => {
  if (isDue || byId("sound").hidden) return;
  isDue = true;
  requestAnimationFrame(drawAll);
});
