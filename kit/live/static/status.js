// The header, the line under the picture, and refusals.

import { current, latest, on } from "./connection.js";
import { badge, byId, count, fill, grouped } from "./dom.js";
import { link } from "./source.js";

const REFUSAL_TIME = 5000;
const RATE_WINDOW = 2000;

let arrivals = [];
let refusalTimer;

const duration = (time) => (time < 1000 ? `${time} ms` : `${(time / 1000).toFixed(1)} s`);

on("program", ({ title, machine, settings }) => {
  document.title = `${title} - beamkit`;
  fill("title", title);
  fill("machine", `${machine} ${settings}`);
  byId("machine").title = settings;
});

on("building", () => {
  document.body.classList.add("building");
  badge("build-status", "building");
});

on("result", ({ build, errors, milliseconds }) => {
  document.body.classList.remove("building");
  const failures = errors.filter((each) => each.severity === "error").length;
  if (failures) badge("build-status", count(failures, "error"), "bad");
  else badge("build-status", `build ${build} in ${duration(milliseconds)}`, "good");
});

on("picture", () => {
  const now = performance.now();
  arrivals = [...arrivals.filter((time) => now - time < RATE_WINDOW), now];
});

function rate() {
  const span = arrivals.at(-1) - arrivals[0];
  return span > RATE_WINDOW / 2
    ? `, ${Math.round((1000 * (arrivals.length - 1)) / span)} frames a second`
    : "";
}

on("state", ({ paused, stop, frame, beam: [line, clock] }) => {
  if (paused) arrivals = [];
  if (!paused) badge("run-status", `Running${rate()}`, "good");
  else if (!stop) badge("run-status", "Paused", "changed");
  else showStop(stop);
  const hasBeam = paused && current("program")?.raster;
  fill("position", `frame ${grouped(frame)}`, hasBeam && `, line ${line}, clock ${clock}`);
});

function showStop({ text, crash, source }) {
  badge("run-status", crash ? text : `Stopped: ${text}`, crash ? "bad" : "changed");
  byId("run-status").title = text;
  const place = source && link(source);
  if (place && place.textContent !== text) byId("run-status").append(" ", place);
}

on("refusal", ({ text, isNote }) => {
  byId("refusal").classList.toggle("note", Boolean(isNote));
  fill("refusal", text);
  byId("refusal").hidden = false;
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => (byId("refusal").hidden = true), REFUSAL_TIME);
});

on("closed", () => {
  document.body.classList.add("disconnected");
  badge("build-status", "kit watch has stopped", "bad");
  badge("run-status", latest.state ? "Disconnected" : "", "quiet");
});
