// The main loop, with its graph, and any routines and spans that the user has named.

import { current, latest, on, request } from "./connection.js";
import {
  action,
  badge,
  button,
  byId,
  connectForm,
  element,
  fill,
  frameRange,
  rememberOpen,
} from "./dom.js";
import { showGraph } from "./graph.js";
import { fillPanel, linksOf, stalenessOf } from "./panels.js";

const SUGGESTIONS_SHOWN = 4;

const loopBox = byId("loop-form").elements.text;
let lastOffered;

connectForm("loop-form", (fields) => request("loop", fields));
connectForm("time-form", (fields, form) => {
  request("time", fields);
  form.reset();
});

function table({ title, headings, rows, text_columns: texts, sources }, linkTo) {
  const cell = (tag, content, index) => element(index < texts ? `${tag}.text` : tag, content);
  const row = ([first, ...rest], index) =>
    element(
      "tr",
      [linkTo(sources[index], first), ...rest].map((each, at) => cell("td", each, at)),
    );
  const heading = element(
    "tr",
    headings.map((each, at) => cell("th", each, at)),
  );
  return [element("p.quiet", title), element("table.totals", heading, rows.map(row))];
}

function breakdown(tables, linkTo) {
  const summary = element("summary.quiet", "Where the time went in the slowest one");
  return element("details", summary, ...tables.map((each) => table(each, linkTo)));
}

function item({ text, fault, title, summary, tables }, linkTo, isRemovable) {
  return element(
    "div.finding",
    isRemovable && button("Remove", () => request("untime", { text })),
    element("b", title ?? text),
    fault
      ? element("p.changed", fault)
      : [
          summary.map((line) => element("p", line)),
          tables.length > 0 && rememberOpen(`${isRemovable} ${text}`, breakdown(tables, linkTo)),
        ],
  );
}

function showSuggestions() {
  const labels = current("margins")?.likely_loops ?? [];
  // A list closes if its options are replaced.
  if (document.activeElement !== loopBox)
    fill("likely-loops", ...labels.map((each) => new Option(each)));
  const likeliest = labels.slice(0, SUGGESTIONS_SHOWN);
  // A link that is replaced loses the keyboard's focus.
  const offered = JSON.stringify([likeliest, !latest.timing?.loop]);
  if (offered === lastOffered) return;
  lastOffered = offered;
  const offers = likeliest.map((text) => [" ", action(text, () => request("loop", { text }))]);
  const hint = "Name the label at the top of your main loop, to see how long each pass takes.";
  fill(
    "loop-hint",
    !latest.timing?.loop && element("p.quiet", hint, offers.length > 0 && " Likely labels:", ...offers),
  );
}

on("program result timing", () => {
  const { timing } = latest;
  showSuggestions();
  if (!timing) return;
  const { loop, others, frames } = timing;
  if (document.activeElement !== loopBox) loopBox.value = loop?.text ?? "";
  const dropped = loop?.passes?.filter((each) => each.dropped).length;
  badge("dropped-count", dropped ? `${dropped} dropped` : "", "bad");
  showGraph(current("timing")?.loop);
  fillPanel(
    "timed",
    stalenessOf(timing),
    loop && item(loop, linksOf(timing), false),
    others.map((each) => item(each, linksOf(timing), true)),
    frames && element("p.quiet", `Measured over ${frameRange(frames)}.`),
  );
});
on("margins", showSuggestions);
