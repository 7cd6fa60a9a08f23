// Memory as instructions. It takes the source's place when the CPU stops where there is none.

import { request, latest, on } from "./connection.js";
import { byId, connectForm, element, fill } from "./dom.js";
import { link, showDisassembly } from "./source.js";

let lastStop;

function row({ address, bytes, label, text, source, is_current: isCurrent }) {
  const index = latest.state.breakpoints.findIndex(({ name }) => name === address);
  const number = element("span.number", address.slice(1));
  number.onpointerdown = ({ shiftKey }) =>
    index < 0 || shiftKey
      ? request(shiftKey ? "run to" : "break", { kind: "code", text: address })
      : request("remove", { index });
  const parts = [number, element("span.quiet.bytes", bytes), element("code", text), link(source)];
  const made = element("div.line", parts);
  made.classList.toggle("current", isCurrent);
  made.classList.toggle("breakpoint", index >= 0);
  return [label && element("div.line.token-label", `${label}:`), made];
}

on("state", ({ build, paused, clock, source, code }) => {
  const stop = paused && `${build} ${clock}`;
  if (stop && stop !== lastStop && !source) showDisassembly(true);
  lastStop = stop;
  if (!code) fill("instructions", element("p.quiet", "Pause to see the instructions."));
  else fill("instructions", code.fault ? element("p.bad", code.fault) : code.lines.map(row));
});

byId("show-code").onclick = () => showDisassembly(true);
connectForm("code-form", (fields) => request("code", fields));
