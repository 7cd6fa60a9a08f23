// What drew the pixel that the pointer is on, or what a tile or a row is, and who wrote its bytes.

import { current, latest, on, request } from "./connection.js";
import { action, byId, element, fill, titled } from "./dom.js";
import { link, showDisassembly, textAt } from "./source.js";

const BETWEEN_QUESTIONS = 40; // ms
const TIME_TO_REACH = 700; // ms, for the pointer to come from the picture to a link

const card = byId("explanation");
let point = null;
let asked = "null";
let isHeld = false;
let [asking, leaving] = [];

function ask() {
  asking = undefined;
  if (JSON.stringify(point) === asked) return;
  asked = JSON.stringify(point);
  request("point", point ?? { x: null });
}

function pointAt(next) {
  point = next;
  asking ??= setTimeout(ask, BETWEEN_QUESTIONS);
}

function close() {
  isHeld = false;
  pointAt(null);
  show();
}

const stay = () => clearTimeout(leaving);

function leave() {
  stay();
  if (!isHeld) leaving = setTimeout(close, TIME_TO_REACH);
}

/** `pointOf` gives what an event is over, if anything. A click holds the card, or lets it go. */
export function follow(target, pointOf) {
  let last = null;
  const look = () => {
    const next = pointOf(last);
    if (!next) return point && leave();
    stay();
    if (!isHeld) pointAt(next);
  };
  target.addEventListener("pointermove", (event) => {
    last = event;
    look();
  });
  target.addEventListener("pointerleave", () => {
    last = null;
    leave();
  });
  on("state", () => last && !point && look()); // a key may have paused it under the pointer
  target.addEventListener("click", (event) => {
    const next = event.detail === 1 && pointOf(event);
    isHeld = Boolean(next) && !(isHeld && JSON.stringify(next) === asked);
    if (next) pointAt(next);
    show();
  });
}

/** A box is in pixels of a picture of some size, which fills the element's parent. */
export function placeOver(made, box, size) {
  for (const [index, side] of ["left", "top", "width", "height"].entries())
    made.style[side] = `${(100 * box[index]) / size[index % 2]}%`;
  return made;
}

function writer({ wording: [before, after], source, instruction }) {
  const disassemble = () => {
    request("code", { text: instruction });
    showDisassembly(true);
  };
  const place = source
    ? titled(link(source), textAt(source)?.trim() ?? "")
    : instruction && action(instruction, disassemble);
  return element("span", before, place, after);
}

function line(reading, isPaused) {
  const { role, text, wording, copied } = reading;
  const unknown = element("span.quiet", isPaused ? "…" : "");
  return element(
    "tr",
    element("td.quiet", role),
    element("td", element("code", text)),
    element(
      "td",
      wording ? writer(reading) : unknown,
      copied && element("div", `from ${copied.name}, `, writer(copied)),
    ),
  );
}

function markOnScreen(box) {
  const mark = byId("on-screen");
  mark.hidden = !box || !latest.geometry;
  if (mark.hidden) return;
  const { picture, across, down, width, height } = latest.geometry;
  const [x, y] = [picture.left + box[0] * across, picture.top + box[1] * down];
  placeOver(mark, [x, y, box[2] * across, box[3] * down], [width, height]);
}

function show() {
  const explanation = current("explanation");
  const isWanted = point && explanation?.point.view === point.view;
  card.hidden = !isWanted;
  const pixel = isWanted && isHeld && !point.view && [point.x - 1, point.y - 1, 3, 3];
  markOnScreen(pixel || (isWanted && explanation.on_screen));
  if (card.hidden) return;
  const swatch = explanation.colour && element("span.swatch");
  if (swatch) swatch.style.background = `rgb(${explanation.colour})`;
  const hint = isHeld ? "Held until you close it" : "Click to hold this card";
  fill("explanation-text", swatch, element("b", explanation.text));
  const { place, readings, is_paused: isPaused } = explanation;
  fill("explanation-place", `${place}. ${isPaused ? hint : "Pause to see what wrote each byte"}.`);
  fill("explanation-lines", readings.map((each) => line(each, isPaused)));
}

follow(byId("overlay"), ({ clientX, clientY }) => {
  if (!latest.state?.paused || !latest.screen) return null;
  const { left, top, width, height } = byId("picture").getBoundingClientRect();
  const parts = [(clientX - left) / width, (clientY - top) / height];
  if (!parts.every((part) => part >= 0 && part < 1)) return null;
  const [x, y] = [parts[0] * latest.screen.width, parts[1] * latest.screen.height].map(Math.floor);
  return { view: null, x, y };
});

card.onpointerenter = stay;
card.onpointerleave = leave;
byId("explanation-close").onclick = close;
on("explanation geometry", show);
on("state", ({ paused }) => point && !point.view && !paused && close());
on("program", () => point || request("point", { x: null })); // another tab may have left one
