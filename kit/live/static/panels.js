// What the panels of the report share.

import { latest } from "./connection.js";
import { element, fill } from "./dom.js";
import { link, placeName } from "./source.js";

/** What is out of date is dimmed, under a line that says so. */
export function fillPanel(id, staleness, ...children) {
  fill(
    id,
    staleness && element("p.stale-note", staleness),
    element(staleness ? "div.stale" : "div", ...children),
  );
}

/** Why a message is not about the source as it was last saved, if it is not. */
export function stalenessOf(message) {
  const hasFailed = latest.result?.errors.length > 0;
  const isRunning = message.build === latest.program?.build;
  if (hasFailed && (latest.result.is_source_old || !isRunning))
    return "Out of date: the last save failed. These results are from the last build that worked.";
  return isRunning ? "" : "Out of date: the new build is being measured.";
}

/** Lines are links only while the message is about the source that is shown. */
export const linksOf =
  (message) =>
  (source, text = source && placeName(source)) =>
    message.build === latest.program?.build ? link(source, text) : element("span", text);
