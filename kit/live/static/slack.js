// By how much each handler could come sooner or later, what would break first, and whether it can.

import { current, latest, on } from "./connection.js";
import { element, enlargeable, frameRange, grouped, image, rememberOpen } from "./dom.js";
import { fillPanel, linksOf, stalenessOf } from "./panels.js";

const PANELS = "The frame as it is, as it would be, and the difference";

function marginLine({ heading, text, coverage, source, picture }, linkTo) {
  return element(
    "div.margin",
    element("p", element("span.quiet", `${heading}:`), source && linkTo(source), text),
    element("p.quiet", `${coverage[0].toUpperCase()}${coverage.slice(1)}.`),
    picture && enlargeable(image(picture, PANELS)),
  );
}

function verdictItem({ kind, heading, source, reason, delays, doubts, assumed }, linkTo) {
  const line = (label, each) =>
    element("p", element("span.quiet", `${label}:`), each.source && linkTo(each.source), each.text);
  const details = [
    ...delays.map((each) => line(`Possible delay of ${grouped(each.cycles)} cycles`, each)),
    ...doubts.slice(kind === "unknown" ? 1 : 0).map((each) => line("Not known", each)),
    ...assumed.map((each) => line("Assumed", each)),
  ];
  const cause = kind === "safe" ? "under the assumptions listed" : reason;
  return element(
    `details.verdict.${kind}`,
    element("summary", element("b", `${heading}:`), source && linkTo(source), cause),
    details,
  );
}

/** Folded, so that the pictures do not push the next handler's verdict out of sight. */
function marginsItem(margins, linkTo) {
  const lines = margins.map((each) => marginLine(each, linkTo));
  return element("details", element("summary.quiet", "What breaks first"), lines);
}

function handlerItem([name, found], linkTo) {
  const item = element(
    "div.finding",
    element("b", linkTo(found?.source, name)),
    found ? element("span", found.summary) : element("span.quiet", "searching…"),
    found?.verdict && rememberOpen(`${name} verdict`, verdictItem(found.verdict, linkTo)),
    found?.is_provable && !found.verdict && element("p.quiet", "proving…"),
    found?.margins.length > 0 && rememberOpen(`${name} margins`, marginsItem(found.margins, linkTo)),
  );
  item.dataset.handler = name;
  return item;
}

/** The slack that `kit watch` finds is for the first frames, so it is not shown after a replay. */
export const currentSlack = () =>
  current("slack") ?? (latest.program?.is_replay ? undefined : current("first_slack"));

on("program result slack first_slack", () => {
  const found = currentSlack() ?? latest.slack ?? latest.first_slack;
  if (found?.build === latest.program?.build && !currentSlack()) return;
  if (!found) return;
  fillPanel(
    "slack",
    stalenessOf(found),
    element("p.quiet", `Found by replaying ${frameRange(found.frames)}. Pause to search again.`),
    Object.entries(found.handlers).map((each) => handlerItem(each, linksOf(found))),
  );
});
