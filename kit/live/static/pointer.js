// Pointing at the picture tells what happened there, and clicking goes to its line.

import { request, latest, on } from "./connection.js";
import { byId, count, element, fill, hex } from "./dom.js";
import { shownTimeline } from "./overlay.js";
import { goTo, placeName, textAt } from "./source.js";

const REACH = 7; // CSS pixels
const TIP_GAP = 14;

const overlay = byId("overlay");
const tip = byId("tip");
let pointer = null;

function writeNear(writes, x, y) {
  let [nearest, least] = [null, REACH];
  for (const write of writes) {
    const [left, top] = latest.geometry.point(write.line, write.clock);
    const distance = Math.hypot(left - x, top - y);
    if (distance < least) [nearest, least] = [write, distance];
  }
  return nearest;
}

function covers({ line, clock, length }, x, y) {
  return [...latest.geometry.pieces(line, clock, length)].some(
    ([left, top, width, height]) =>
      x >= left && x <= left + width && Math.abs(y - top - height / 2) < REACH / 2,
  );
}

function markAt([x, y]) {
  const timeline = shownTimeline();
  return (
    timeline &&
    (writeNear(timeline.writes, x, y) ?? timeline.handlers.find((each) => covers(each, x, y)))
  );
}

function describe(mark) {
  const { register, value, in_blank: inBlank, name, length, latency, line, clock, source } = mark;
  const when = inBlank ? "in blanking" : "while drawing";
  const ending = mark.ending ? `${mark.ending} after ` : "";
  const more = register ? when : `${ending}${count(length, "clock")}, latency ${latency}`;
  return [
    element("b", register ? `${register} = $${hex(value, 2)}` : name),
    element("span.quiet", `line ${line}, clock ${clock}; ${more}`),
    source && [element("a", placeName(source)), element("code", textAt(source)?.trim())],
  ];
}

function showTip() {
  const mark = pointer && markAt(pointer);
  overlay.classList.toggle("on-mark", Boolean(mark?.source));
  tip.hidden = !pointer || !(latest.geometry?.isWhole || latest.state?.paused);
  if (tip.hidden) return;
  const [line, clock] = latest.geometry.beamAt(...pointer);
  fill("tip", mark ? describe(mark) : element("span.quiet", `line ${line}, clock ${clock}`));
  const [view, stage] = [byId("view"), byId("stage")];
  const [x, y] = [view.offsetLeft + pointer[0], view.offsetTop + pointer[1]];
  const fitsBelow = y + TIP_GAP + tip.offsetHeight < stage.clientHeight;
  tip.style.left = `${Math.max(0, Math.min(x + TIP_GAP, stage.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${fitsBelow ? y + TIP_GAP : y - TIP_GAP - tip.offsetHeight}px`;
}

overlay.onpointermove = overlay.onpointerleave = ({ type, offsetX, offsetY }) => {
  pointer = type === "pointermove" && latest.geometry ? [offsetX, offsetY] : null;
  showTip();
};

overlay.onclick = ({ offsetX, offsetY }) => {
  const source = markAt([offsetX, offsetY])?.source;
  if (source) goTo(source);
};

overlay.ondblclick = ({ offsetX, offsetY }) => {
  request("run to", { kind: "beam", text: latest.geometry.beamAt(offsetX, offsetY).join() });
};

on("timeline geometry", showTip);
