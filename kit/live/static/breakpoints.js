// The list of breakpoints, and what log points have said.

import { request, on, publish } from "./connection.js";
import { badge, button, byId, connectForm, count, element, fill, grouped } from "./dom.js";
import { link } from "./source.js";

const HINT = "You can also click a line number, or double-click the picture to run to that point.";

let [lastShown, notes] = [];

function row({ name, source, trigger, count: hits, fault, note }, index) {
  return element(
    "div.row",
    link(!fault && source, name),
    trigger && element("code", trigger),
    fault ? element("span.bad", fault) : note && element("span.changed", note),
    element("span.quiet.end", hits > 0 && count(hits, "hit")),
    button("Remove", () => request("remove", { index })),
  );
}

function message({ text, frame, source }) {
  return element("div", element("span.quiet", `frame ${grouped(frame)} `), link(source, text));
}

/** A breakpoint may move to another line while this panel is hidden, so a pop-up says so. */
function tellOfNewNote(breakpoints) {
  const known = notes;
  notes = breakpoints.map(({ note }) => note);
  const text = notes.find((note) => note && known && !known.includes(note));
  if (text) publish("refusal", { text, isNote: true });
}

on("state", ({ breakpoints, log }) => {
  const shown = JSON.stringify([breakpoints, log]);
  if (shown === lastShown) return;
  lastShown = shown;
  const lost = breakpoints.filter((each) => each.fault).length;
  if (lost) badge("breakpoint-count", `${lost} lost`, "bad");
  else badge("breakpoint-count", breakpoints.length || "");
  fill("breakpoint-list", breakpoints.length ? breakpoints.map(row) : element("p.quiet", HINT));
  fill("log", log.map(message));
  tellOfNewNote(breakpoints);
});

connectForm("break-form", (fields) => request("break", fields));
const { kind, text } = byId("break-form").elements;
kind.onchange = () => (text.placeholder = kind.selectedOptions[0].dataset.hint);
