// The handler table, hazards and tests.

import { latest, on } from "./connection.js";
import { badge, count, element, fill } from "./dom.js";
import { link } from "./source.js";

function figureCell(figure, before) {
  if (before === undefined || before === figure) return element("td", figure);
  return element("td.changed", figure, element("del", before));
}

function handlerRow({ name, within, interrupts, source, figures, before, is_new: isNew }) {
  return element(
    within ? "tr.branch" : "tr",
    element("td", link(source, name), isNew && [" ", element("span.count.changed", "new")]),
    element("td", interrupts),
    Object.entries(figures).map(([heading, figure]) => figureCell(figure, before?.[heading])),
  );
}

function showHandlers({ handlers, gone, frames }) {
  const headings = ["handler", "interrupt", ...Object.keys(handlers[0]?.figures ?? {})];
  const heading = element(
    "tr",
    headings.map((each) => element("th", each)),
  );
  fill(
    "handlers",
    handlers.length
      ? element("table.handlers", heading, handlers.map(handlerRow))
      : element(
          "p.quiet",
          `No interrupt handler of the program's ran to its end in ${count(frames, "frame")}.`,
        ),
    gone.map((name) => element("p.changed", `${name} no longer runs`)),
  );
}

function showFindings({ findings, finding_count: total, frames }) {
  badge("hazard-count", total, total ? "changed" : "");
  const items = findings.map(({ kind, message, source, remedy }) =>
    element(
      "div.finding.warning",
      element("b", kind),
      link(source),
      element("span", message),
      remedy && element("p.quiet", remedy),
    ),
  );
  const rest = total - findings.length;
  fill(
    "hazards",
    total ? items : element("p.quiet", `None in the first ${count(frames, "frame")}.`),
    rest > 0 && element("p.quiet", `And ${rest} more, which --json lists.`),
  );
}

function testItem({ name, verdict, reason, details }) {
  const isNew = latest.tests.newly_failing.includes(name);
  const title = Object.assign(element("span", name.split("::").slice(1).join("::") || name), {
    title: name,
  });
  const heading = [
    element(verdict === "failed" ? "b.bad" : "b.quiet", isNew ? "newly fails" : verdict),
    title,
  ];
  const why = reason && element("p.quiet", reason);
  if (!details) return element(`div.finding.${verdict}`, heading, why);
  return element(
    `details.finding.${verdict}`,
    element("summary", heading, why),
    element("pre", details),
  );
}

function showTests({ results, error }) {
  const failed = results.filter((each) => each.verdict === "failed");
  const others = results.filter((each) => each.verdict !== "failed");
  fill(
    "tests",
    error && element("p.bad", `The tests could not all be run: ${error}`),
    [...failed, ...others].map(testItem),
    !error && !results.length && element("p.quiet", "The project has no tests."),
  );
}

/** The count is grey while it is still that of an earlier build. */
function showTestCount() {
  if (!latest.tests) return;
  const { build, results, error } = latest.tests;
  const [failed, passed] = ["failed", "passed"].map(
    (verdict) => results.filter((each) => each.verdict === verdict).length,
  );
  const text = failed ? `${failed} failed` : error ? "error" : `${passed} passed`;
  badge(
    "test-count",
    text,
    build !== latest.result?.build ? "quiet" : failed || error ? "bad" : "good",
  );
}

on("program result", () => {
  const report = latest.result?.report;
  if (!report) return;
  showHandlers(report);
  showFindings(report);
});
on("tests", showTests);
on("tests result", showTestCount);
