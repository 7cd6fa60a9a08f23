// Expressions whose values are shown as the machine goes.

import { request, on } from "./connection.js";
import { button, connectForm, editable, element, fill, titled } from "./dom.js";

let before = new Map();
let [now, clock] = [before];

function row([text, value], paused) {
  const isChanged = paused && before.has(text) && before.get(text) !== value;
  const shown = element(`code.${isChanged ? "changed" : ""}`, value);
  const assign = (typed) => request("assign", { target: text, text: typed });
  const isMemory = value.includes(" at $") || text.includes("..");
  const back = button("Last write", () => request("back to write", { text }));
  return element(
    "div.row",
    element("code.quiet", text),
    paused && !text.includes("..") ? editable(shown, value.split(" ")[0], assign) : shown,
    isMemory && titled(back, "Run backwards to whatever last wrote to it"),
    button("Remove", () => request("unwatch", { text })),
  );
}

on("state", (state) => {
  if (state.clock !== clock) before = now;
  [now, clock] = [new Map(state.watches), state.clock];
  fill(
    "watch-list",
    state.watches.map((each) => row(each, state.paused)),
  );
});

connectForm("watch-form", (fields, form) => {
  request("watch", fields);
  form.reset();
});
