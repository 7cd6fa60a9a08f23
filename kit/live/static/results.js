// The handler table, hazards and tests.

import { current, currentReport, latest, on } from "./connection.js";
import { badge, count, element, fill } from "./dom.js";
import { link, placeName } from "./source.js";

let isTesting = false;
let lastLive;

/** A report's lines are not those of a later program's source. */
const reportLink = (source, text = source && placeName(source)) =>
  currentReport() ? link(source, text) : element("span", text);

/** What is out of date is dimmed, under a line that says so. */
function fillPanel(id, staleness, ...children) {
  fill(
    id,
    staleness && element("p.stale-note", staleness),
    element(staleness ? "div.stale" : "div", ...children),
  );
}

const reportStaleness = () =>
  latest.result.errors.length > 0 &&
  "Out of date: the last save failed. These are from the last that worked.";

function figureCell(figure, before) {
  if (before === figure) return element("td", figure);
  return element("td.changed", figure, element("del", before));
}

function handlerRow({ name, within, interrupts, source, figures, before, is_new: isNew }) {
  return element(
    within ? "tr.branch" : "tr",
    element("td", reportLink(source, name), isNew && [" ", element("span.count.changed", "new")]),
    element("td", interrupts),
    Object.entries(figures).map(([heading, figure]) =>
      figureCell(figure, before ? (before[heading] ?? "-") : figure),
    ),
  );
}

function showHandlers({ handlers, gone, notes, frames }) {
  const headings = ["handler", "interrupt", ...Object.keys(handlers[0]?.figures ?? {})];
  const heading = element(
    "tr",
    headings.map((each) => element("th", each)),
  );
  fillPanel(
    "handlers",
    reportStaleness(),
    handlers.length
      ? element("table.handlers", heading, handlers.map(handlerRow))
      : element(
          "p.quiet",
          `No interrupt handler of the program's ran to its end in ${count(frames, "frame")}.`,
        ),
    gone.map((name) => element("p.changed", `${name} no longer runs`)),
    notes.map((note) => element("p.quiet", note)),
  );
}

function findingItem({ kind, message, source, address, calls, remedy }, linkTo) {
  return element(
    "div.finding.warning",
    element("b", kind),
    source ? linkTo(source) : address && element("span", address),
    element("span", message),
    calls.map((call) => linkTo(call, `called at ${placeName(call)}`)),
    remedy && element("p.quiet", remedy),
  );
}

/** Those of the live machine that the reported run did not meet. */
function liveFindings() {
  const reported = new Set(latest.result?.report?.findings.map((each) => each.message));
  const warnings = current("state")?.warnings ?? [];
  return warnings.filter((each) => !reported.has(each.message));
}

function showFindings({ findings, finding_count: reported, frames }) {
  const live = liveFindings().map((each) => findingItem(each, link));
  const [total, rest] = [reported + live.length, reported - findings.length];
  badge("hazard-count", total, reportStaleness() ? "quiet" : total ? "changed" : "");
  fillPanel(
    "hazards",
    reportStaleness(),
    findings.map((each) => findingItem(each, reportLink)),
    !reported && element("p.quiet", `None in the first ${count(frames, "frame")}.`),
    rest > 0 && element("p.quiet", `And ${rest} more, which --json lists.`),
    live.length > 0 && [element("p.quiet", "Since then, on the live machine:"), live],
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

function testStaleness() {
  if (isTesting) return "Out of date: the tests are running again.";
  return latest.tests.build === latest.result?.build
    ? ""
    : "Out of date: these are of an earlier save.";
}

function showTests() {
  if (!latest.tests) return;
  const { results, error } = latest.tests;
  const failed = results.filter((each) => each.verdict === "failed");
  const others = results.filter((each) => each.verdict !== "failed");
  fillPanel(
    "tests",
    testStaleness(),
    error && element("p.bad", `The tests could not all be run: ${error}`),
    [...failed, ...others].map(testItem),
    !error && !results.length && element("p.quiet", "The project has no tests."),
  );
  showTestCount(failed.length, others.filter((each) => each.verdict === "passed").length, error);
}

function showTestCount(failed, passed, error) {
  const text = failed ? `${failed} failed` : error ? "error" : passed ? `${passed} passed` : "";
  badge("test-count", text, testStaleness() ? "quiet" : failed || error ? "bad" : "good");
}

function showReport() {
  const report = latest.result?.report;
  if (!report) return;
  showHandlers(report);
  showFindings(report);
}

on("program result", showReport);
on("state", () => {
  const live = String(liveFindings().map((each) => each.message));
  if (live !== lastLive) showReport();
  lastLive = live;
});
on("testing", () => (isTesting = true));
on("building tests", () => (isTesting = false));
on("testing tests result", showTests);
