// Registers, chips and memory. What a step has changed stands out.

import { request, latest, on } from "./connection.js";
import { byId, connectForm, editable, element, fill, hex, onShownOrHidden } from "./dom.js";

const FLAGS = { p: "NV--DIZC", f: "ZNHC" }; // by the register that holds them, from bit 7 down
const BYTES_IN_ROW = 16;

let [before, now] = [];

const changed = (value, old) => (now.paused && old !== undefined && old !== value ? "changed" : "");

const assign = (name, text) => request("assign", { target: `cpu.${name}`, text });

function registers(values, old, change) {
  return Object.entries(values).map(([name, value]) => {
    const shown = element(`span.${changed(value, old?.[name])}`, value);
    if (change && now.paused) editable(shown, `$${value}`, (text) => change(name, text));
    return element("span.register", element("span.name", name), shown);
  });
}

function flags([name, value]) {
  const letters = [...(FLAGS[name] ?? "")].map((letter, index) => {
    const [bits, bit] = [parseInt(value, 16), 0x80 >> index];
    const shown = element(`${bits & bit ? "b" : "span"}.${now.paused ? "editable" : ""}`, letter);
    if (now.paused) shown.onclick = () => assign(name, `${bits ^ bit}`);
    return letter !== "-" && shown;
  });
  return letters.length > 0 && element("span.flags", letters);
}

function chip([name, values]) {
  const grid = element("div.registers", registers(values, before?.chips[name]));
  grid.style.setProperty(
    "--width",
    `${Math.max(5, ...Object.keys(values).map((each) => each.length))}ch`,
  );
  return [element("h2", name), grid];
}

function memoryByte(byte, old, offset) {
  const shown = element(`span.${changed(byte, old)}`, hex(byte, 2));
  const poke = (text) => request("poke", { offset, text });
  return now.paused ? editable(shown, `$${hex(byte, 2)}`, poke) : shown;
}

function memoryRows({ start, bytes }) {
  const old = before?.memory.start === start ? before.memory.bytes : [];
  return Array.from({ length: Math.ceil(bytes.length / BYTES_IN_ROW) }, (_, index) => {
    const first = index * BYTES_IN_ROW;
    const row = bytes.slice(first, first + BYTES_IN_ROW);
    const text = row
      .map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "."))
      .join("");
    return element(
      "div",
      element("span.quiet", hex(start + first, 4), " "),
      row.map((byte, at) => [" ", memoryByte(byte, old[first + at], first + at)]),
      element("span.quiet", "  ", text),
    );
  });
}

on("state", (state) => {
  if (state.build !== now?.build) before = undefined;
  else if (state.clock !== now.clock) before = now?.paused ? now : undefined;
  now = state;
  fill("cpu", registers(now.cpu, before?.cpu, assign), Object.entries(now.cpu).map(flags));
  fill(
    "instruction",
    now.paused && [
      element("span.quiet", now.halted && "halted before ", now.place, " "),
      now.instruction,
    ],
  );
  byId("edited").hidden = !now.edited;
  showPanel();
});

function showPanel() {
  if (!latest.state) return;
  if (!byId("chips").hidden) fill("chips", Object.entries(now.chips).map(chip));
  if (byId("memory").hidden) return;
  const { fault, place } = now.memory;
  fill("bytes", element(fault ? "p.bad" : "p.quiet", fault ?? place), memoryRows(now.memory));
}

connectForm("memory-form", (fields) => request("memory", fields));
for (const id of ["chips", "memory"]) onShownOrHidden(id, showPanel);
