// The project's tests. A failure leads to its lines of source, and shows its picture.

import { latest, on } from "./connection.js";
import { badge, element, enlargeable, image, titled } from "./dom.js";
import { fillPanel } from "./panels.js";
import { fileTitled, link } from "./source.js";

let isTesting = false;

function sourceLine({ file, line, text, reason }) {
  const [place, name] = [`${file}:${line}`, fileTitled(file)?.name];
  return element(
    "p",
    name ? link({ file: name, line }, place) : element("span", place),
    element("code", text),
    reason !== "test" && [" ", element("span.quiet", reason)],
  );
}

function testItem({ name, verdict, reason, details, sources, screenshot }) {
  const isNew = latest.tests.newly_failing.includes(name);
  return element(
    `div.finding.${verdict}`,
    screenshot && enlargeable(image(screenshot, "The picture when the test failed")),
    element(verdict === "failed" ? "b.bad" : "b.quiet", isNew ? "newly fails" : verdict),
    titled(element("span", name.split("::").slice(1).join("::") || name), name),
    reason && element("p", reason),
    sources.map(sourceLine),
    details &&
      element("details", element("summary.quiet", "Full output of pytest"), element("pre", details)),
  );
}

function staleness() {
  if (isTesting) return "Out of date: the tests are running again.";
  return latest.tests.build === latest.result?.build
    ? ""
    : "Out of date: these results are from an earlier save.";
}

function showTests() {
  if (!latest.tests) return;
  const { results, error } = latest.tests;
  const failed = results.filter((each) => each.verdict === "failed");
  const others = results.filter((each) => each.verdict !== "failed");
  fillPanel(
    "tests",
    staleness(),
    error && element("p.bad", `The tests could not all be run: ${error}`),
    [...failed, ...others].map(testItem),
    !error && !results.length && element("p.quiet", "The project has no tests."),
  );
  showCount(failed.length, others.filter((each) => each.verdict === "passed").length, error);
}

function showCount(failed, passed, error) {
  const text = failed ? `${failed} failed` : error ? "error" : passed ? `${passed} passed` : "";
  badge("test-count", text, staleness() ? "quiet" : failed || error ? "bad" : "good");
}

on("testing", () => (isTesting = true));
on("building tests", () => (isTesting = false));
on("testing tests result program", showTests);
