// The table of handlers, over the frames that were just played.

import { current, firstReport, latest, on } from "./connection.js";
import { lastComparison } from "./changes.js";
import { action, byId, element, frameRange, showTab, titled } from "./dom.js";
import { fillPanel, linksOf, stalenessOf } from "./panels.js";
import { currentSlack } from "./slack.js";

const MEANINGS = {
  handler: "The interrupt handler. An indented row is its path for one source of interrupts.",
  interrupt: "The source of the interrupt.",
  "per frame": "How many times the handler runs in each frame.",
  cycles: "The least and the most that its own instructions took, by the data sheet's timings.",
  "M-cycles": "The same, in the Game Boy's machine cycles, which are four cycles each.",
  elapsed: "Clocks from its start to its end, with stalls, other interrupts and the system's time.",
  "in OS": "The part of elapsed that was spent in the operating system.",
  abandoned: "Times that its stack frame was thrown away before it returned.",
  unfinished: "Times that it was still running when these frames ended.",
  latency: "Clocks from the interrupt's request to the handler's first instruction.",
  line: "The scan lines on which it started.",
  "end line": "The scan lines on which it ended.",
  slack: "Clocks by which it could start sooner / later with no ill effect. + means at least.",
  "~": "Approximate: it includes time in the built-in operating system, which is not the real ROM.",
};

const meanings = element(
  "details.meanings",
  element("summary.quiet", "What the columns mean"),
  element(
    "dl",
    Object.entries(MEANINGS).map(([term, text]) => [element("dt", term), element("dd", text)]),
  ),
);

/** A list of lines is cut to its ends, and is whole in the cell's title. */
const brief = (figure) => figure.replace(/^(\d+).*, .*?(\d+)$/, "$1…$2");

/** A branch is under its handler, so it need not repeat that name. */
const ownPart = (name, within) =>
  name.startsWith(`${within}.`) || name.startsWith(`${within} `) ? name.slice(within.length) : name;

/** The machine may have been played on since the save, and the figure have moved again. */
function figureCell(figure, before, after) {
  const cell = titled(element("td", brief(figure)), figure.includes("~") ? MEANINGS["~"] : figure);
  if (before === after) return cell;
  cell.classList.add("changed");
  const change = `${brief(before)} → ${brief(after)}`;
  const old = after === figure ? element("del", brief(before)) : element("small", change);
  cell.append(titled(old, `Before the last save, over ${frameRange(lastComparison().frames)}`));
  return cell;
}

function slackCell(key) {
  const found = currentSlack()?.handlers[key];
  const show = () => {
    showTab("slack");
    const items = [...byId("slack").querySelectorAll(".finding")];
    items.find((each) => each.dataset.handler === key)?.scrollIntoView({ block: "nearest" });
  };
  const link = found && titled(action(found.figure ?? "-", show), found.summary);
  return element("td.slack", link ?? (found === null && element("span.quiet", "…")));
}

function handlerRow({ name, key, within, interrupts, source, figures }, linkTo) {
  const [before, after] = [lastComparison()?.before[key], lastComparison()?.after[key]];
  const mark = after && !before && [" ", element("span.count.changed", "new")];
  return element(
    within ? "tr.branch" : "tr",
    titled(element("td", linkTo(source, ownPart(name, within)), mark), name),
    element("td", interrupts),
    Object.entries(figures).map(([heading, figure]) =>
      before && after
        ? figureCell(figure, before[heading] ?? "-", after[heading] ?? "-")
        : figureCell(figure),
    ),
    slackCell(key),
  );
}

function table(report) {
  const headings = ["handler", "interrupt", ...Object.keys(report.handlers[0].figures), "slack"];
  return element(
    "table.handlers",
    element(
      "tr",
      headings.map((each) => titled(element("th", each), MEANINGS[each] ?? "")),
    ),
    report.handlers.map((each) => handlerRow(each, linksOf(report))),
  );
}

/** If a new build crashes as it starts, the last good build's figures stay. */
function reportToShow() {
  const hasCrashed = latest.result?.errors.length > 0 && !latest.result.is_source_old;
  if (hasCrashed && latest.result.report && !latest.program?.is_replay) return latest.result.report;
  return current("played") ?? firstReport() ?? latest.played ?? latest.result?.report;
}

on("program result played comparison slack first_slack", () => {
  const report = reportToShow();
  if (!report) return;
  const frames = frameRange(report.frames);
  fillPanel(
    "handlers",
    stalenessOf(report),
    report.handlers.length
      ? [element("p.quiet.frames", `Measured over ${frames}.`), table(report)]
      : element("p.quiet.frames", `None of your interrupt handlers ran in ${frames}.`),
    report.notes.map((note) => element("p.quiet", note)),
    report.handlers.length > 0 && meanings,
  );
});
