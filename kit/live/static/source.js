// The source, with its measured cycles and breakpoints. Only the lines in sight are in the page.

import { request, current, firstReport, latest, on } from "./connection.js";
import { action, button, byId, element, fill, frameRange } from "./dom.js";
import { highlighter } from "./highlight.js";

const LINE_HEIGHT = 18; // as in source.css
const SPARE_LINES = 10;

const scroller = byId("scroller");
const scrollPlaces = new Map();
let shown; // a file's name
let chosen = null;
let highlight;
let hasMoved = false;

/** The program's, and then those of any tests that have failed. */
const allFiles = () => [...(latest.program?.files ?? []), ...(latest.tests?.files ?? [])];

const fileNamed = (name) => allFiles().find((file) => file.name === name);

/** Tests name a file from the project's folder. */
export const fileTitled = (title) => allFiles().find((file) => file.title === title);

export const textAt = ({ file, line }) => fileNamed(file)?.lines[line - 1];

export const placeName = ({ file, line }) => `${fileNamed(file)?.title ?? file}:${line}`;

export function link(source, text = source && placeName(source)) {
  return source ? action(text, () => goTo(source)) : text;
}

export function goTo(source) {
  chosen = source;
  reveal(source);
  byId("code").scrollIntoView({ block: "nearest" });
}

/** In place of the source. */
export function showDisassembly(isShown) {
  byId("code").classList.toggle("disassembled", isShown);
  byId("show-code").ariaSelected = isShown;
}

function reveal({ file, line }) {
  if (!fileNamed(file)) return;
  hasMoved = true;
  showDisassembly(false);
  if (file !== shown) open(file);
  const offset = (line - 1) * LINE_HEIGHT - scroller.scrollTop;
  if (offset < LINE_HEIGHT || offset > scroller.clientHeight - 3 * LINE_HEIGHT) {
    scroller.scrollTop += offset - scroller.clientHeight / 3;
  }
  render();
}

function open(name) {
  scrollPlaces.set(shown, scroller.scrollTop);
  shown = name;
  const tabs = allFiles().map((file) =>
    Object.assign(
      button(file.title, () => {
        showDisassembly(false);
        open(file.name);
      }),
      { role: "tab", ariaSelected: file.name === name },
    ),
  );
  fill("files", tabs);
  const selected = byId("files").querySelector("[aria-selected=true]");
  byId("files").scrollLeft = selected
    ? selected.offsetLeft - tabs[0].offsetLeft - byId("files").clientWidth / 2
    : 0;
  byId("lines").style.height = `${(fileNamed(name)?.lines.length ?? 0) * LINE_HEIGHT}px`;
  byId("lines").style.paddingTop = 0;
  scroller.scrollTop = scrollPlaces.get(name) ?? 0;
  render();
}

/** For each class that a line may have, the places that have it. */
function markedPlaces() {
  const state = current("state");
  const findings = (current("findings") ?? firstReport())?.findings;
  return {
    chosen: [chosen],
    current: [state?.paused && state.source],
    breakpoint: state?.breakpoints.map((each) => !each.fault && each.source) ?? [],
    hazard: findings?.filter((each) => each.remedy).map((each) => each.source) ?? [],
  };
}

function marginOf(line) {
  const margins = current("margins");
  if (margins?.idle_lines[shown]?.includes(line)) return margins.idle_margin;
  return margins?.files[shown]?.[line];
}

function row(text, line, marked) {
  const isPython = shown.endsWith(".py");
  const margin = marginOf(line);
  const number = element("span.number", line);
  number.title = "Click for a breakpoint. Shift-click to run to here.";
  number.onpointerdown = ({ shiftKey }) =>
    shiftKey
      ? request("run to", { kind: "code", text: `${shown}:${line}` })
      : request("toggle", { file: shown, line });
  const figures = [
    element("span.cycles", margin?.cycles),
    element("span.clocks", margin?.per_frame),
  ];
  for (const each of figures) each.title = margin?.details ?? "";
  const code = element("code", isPython ? text : highlight(text));
  const made = element("div.line", number, figures, code);
  made.style.setProperty("--share", margin?.share ?? 0);
  for (const [mark, places] of Object.entries(marked)) {
    made.classList.toggle(
      mark,
      places.some((place) => place?.file === shown && place.line === line),
    );
  }
  return made;
}

function render() {
  const file = fileNamed(shown);
  if (!file) {
    const note = "\u2003There is no source, since the program was loaded from an image.";
    fill("lines", latest.program && element("p.quiet", note));
    return;
  }
  const first = Math.max(0, Math.floor(scroller.scrollTop / LINE_HEIGHT) - SPARE_LINES);
  const end = first + Math.ceil(scroller.clientHeight / LINE_HEIGHT) + 2 * SPARE_LINES;
  const marked = markedPlaces();
  byId("lines").style.paddingTop = `${first * LINE_HEIGHT}px`;
  fill(
    "lines",
    file.lines.slice(first, end).map((text, index) => row(text, first + index + 1, marked)),
  );
}

/** The page opens at the first handler, since that is where the timing is. */
function revealHandler() {
  const source = (current("played") ?? firstReport())?.handlers[0]?.source;
  if (source && !hasMoved && !scroller.scrollTop) reveal(source);
}

let [lastMarks, lastStop, lastBuild] = [];

function renderIfMarksMoved() {
  const marks = JSON.stringify(markedPlaces());
  if (marks !== lastMarks) render();
  lastMarks = marks;
}

on("program", ({ files, dialect }) => {
  highlight = highlighter(dialect);
  chosen = null;
  open(fileNamed(shown) ? shown : files[0]?.name);
});
on("program result played", revealHandler);
on("margins result", render);
on("tests", () => latest.program && open(fileNamed(shown) ? shown : allFiles()[0]?.name));
on("program margins", () => {
  const frames = current("margins")?.frames;
  fill("margin-frames", frames && `measured over ${frameRange(frames)}`);
});
on("findings", renderIfMarksMoved);
on("program result", () => {
  byId("old-source").hidden = !(latest.program?.files.length && latest.result?.is_source_old);
});
on("state", ({ build, paused, clock, source, stop: cause }) => {
  const stop = paused && `${build} ${clock}`;
  // A save that returns to a pause leaves the source where it was being read.
  const isReturn = lastBuild && build !== lastBuild && !cause;
  if (stop && stop !== lastStop && source && !isReturn) {
    chosen = null;
    reveal(source);
  }
  [lastStop, lastBuild] = [stop, build];
  renderIfMarksMoved();
});
scroller.onscroll = render;
new ResizeObserver(render).observe(scroller);
