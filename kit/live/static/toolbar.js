// The buttons that move the machine, and the keyboard shortcuts of every button.

import { request, latest, on } from "./connection.js";
import { byId } from "./dom.js";

const buttons = [...document.querySelectorAll("[data-key]")];

byId("pause").onclick = () => request(latest.state?.paused ? "resume" : "pause");
byId("restart").onclick = ({ shiftKey }) => request(shiftKey ? "restart paused" : "restart");
byId("show-timeline").onclick = () => request("timeline", { shown: !latest.state?.timeline });
for (const each of buttons.filter(({ dataset }) => dataset.do)) {
  each.onclick = () => request(each.dataset.do, { unit: each.dataset.unit });
}

// A button that kept the focus would take Space and Enter from the machine.
addEventListener(
  "click",
  ({ target, detail }) => detail && target.closest("button, a, summary")?.blur(),
);

on("program", ({ raster }) => {
  for (const each of document.querySelectorAll("#show-timeline, [data-unit=line]"))
    each.disabled = !raster;
});

on("state", ({ paused, timeline }) => {
  // Replacing the text between a press and its release would lose the click.
  byId("pause").firstChild.data = paused ? "Resume" : "Pause";
  byId("show-timeline").ariaPressed = timeline;
});

/** Shortcuts all have Alt, since the machine has a use for nearly every plain key. */
export function takeShortcut(event) {
  const key = (event.shiftKey ? "Shift " : "") + event.code;
  const chosen = !event.ctrlKey && buttons.find(({ dataset }) => dataset.key === key);
  if (!chosen) return;
  event.preventDefault();
  chosen.click();
}
