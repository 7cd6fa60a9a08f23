// What the last save changed, in the header and in full.

import { current, latest, on } from "./connection.js";
import { badge, byId, element, fill, frameRange, showTab } from "./dom.js";

const NO_CHANGE = "no change in the handlers, hazards, warnings or picture";

let isBuilding = false;

/** After a replay it covers what was played, and otherwise it covers the first frames. */
export const lastComparison = () =>
  latest.program?.is_replay ? current("comparison") : latest.result?.comparison;

function show() {
  const comparison = !isBuilding && !latest.result?.errors.length && lastComparison();
  if (!comparison) {
    fill("changes");
    badge("change-count", "");
    fill("comparison", element("p.quiet", "After you save, this lists what changed since the last build."));
    return;
  }
  const changes = comparison.changes.map((each) => each.replaceAll("->", "→"));
  const told = changes.length ? changes : [comparison.is_whole ? NO_CHANGE : "comparing…"];
  fill(
    "changes",
    told.map((each) => element("span", each)),
  );
  byId("changes").title = told.join("\n");
  badge("change-count", changes.length || "", "changed");
  const scope = latest.program?.is_replay
    ? " and the same keys. Hazards are counted over all that you played."
    : ".";
  fill(
    "comparison",
    element("p.quiet.frames", `Both builds were run over ${frameRange(comparison.frames)}${scope}`),
    told.map((each) => element("div.finding.warning", each)),
    changes.length > 0 && !comparison.is_whole && element("p.quiet", "Still comparing…"),
  );
}

byId("changes").onclick = (event) => {
  event.preventDefault();
  showTab("comparison");
};

on("building", () => (isBuilding = true));
on("result", () => (isBuilding = false));
on("building program result comparison", show);
