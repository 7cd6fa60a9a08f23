// Tells the machine which keys and gamepad buttons are down.

import { request, latest, on } from "./connection.js";
import { byId, element, fill } from "./dom.js";
import { takeShortcut } from "./toolbar.js";

// In the order of the standard gamepad.
const PAD_BUTTONS = "A B X Y L R L R Select Start - - Up Down Left Right".split(" ");
const PAD_AXES = [
  ["Left", "Right"],
  ["Up", "Down"],
];
const DEAD_ZONE = 0.5;
const PAD_POLL = 100;
const PUNCTUATION = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

// As on the X16's own keyboard joystick.
const PAD_OF_KEY = {
  ...Object.fromEntries(PAD_AXES.flat().map((way) => [`Arrow${way}`, `Pad${way}`])),
  ...{ KeyZ: "PadA", KeyX: "PadB", KeyA: "PadX", KeyS: "PadY", KeyD: "PadL", KeyC: "PadR" },
  ...{ Enter: "PadStart", ShiftLeft: "PadSelect" },
};

const alsoPad = Object.assign(element("input"), { type: "checkbox", checked: true });
alsoPad.onchange = () => alsoPad.blur();

/** A game that finds a controller plugged in may never look at the keyboard. */
const hasOwnPad = (layout) => layout?.PadUp?.startsWith("JOY");

const keys = new Set();
let pad = [];
let lastSent = "";

function send() {
  const isDoubled = hasOwnPad(latest.program?.keys) && alsoPad.checked;
  const doubles = isDoubled ? [...keys].flatMap((code) => PAD_OF_KEY[code] ?? []) : [];
  const held = [...keys, ...doubles, ...pad];
  if (String(held) !== lastSent) request("keys", { held });
  lastSent = String(held);
}

/** Tab, Space and Enter stay with the page while the user moves round it by keyboard. */
function isForMachine({ code, target, shiftKey, metaKey }) {
  if (metaKey || !latest.program?.keys[code] || target.closest("input, select")) return false;
  if (code === "Tab") return target === byId("stage") && !shiftKey;
  return !(target.closest("button, a, summary") && (code === "Space" || code === "Enter"));
}

/** Alt starts every shortcut, so a Shift that was pressed just before it was not for the machine. */
function startShortcut(event) {
  keys.delete("ShiftLeft");
  keys.delete("ShiftRight");
  send();
  takeShortcut(event);
}

addEventListener("keydown", (event) => {
  if (event.altKey) return startShortcut(event);
  // A shortcut's key goes on repeating if Alt is let go first.
  if (!isForMachine(event) || (event.repeat && !keys.has(event.code))) return;
  // The browser keeps its own shortcuts, unless Ctrl is being used as a joystick's button.
  if (!event.ctrlKey || !event.code.startsWith("Key")) event.preventDefault();
  keys.add(event.code);
  send();
});

addEventListener("keyup", (event) => {
  if (keys.delete(event.code)) event.preventDefault();
  send();
});

addEventListener("blur", () => {
  keys.clear();
  send();
});

function heldOn({ buttons, axes }) {
  const pushed = PAD_AXES.map(
    (ends, axis) => Math.abs(axes[axis]) > DEAD_ZONE && ends[Number(axes[axis] > 0)],
  );
  return [...PAD_BUTTONS.filter((_, index) => buttons[index]?.pressed), ...pushed.filter(Boolean)];
}

// A gamepad has no events for its buttons, so it is read as each frame comes.
// While paused none come, and a button may be held for a step.
function readPads() {
  pad = [...(navigator.getGamepads?.() ?? [])]
    .filter(Boolean)
    .flatMap(heldOn)
    .map((name) => `Pad${name}`);
  send();
}

on("picture", readPads);
setInterval(readPads, PAD_POLL);

const plain = (code) =>
  PUNCTUATION[code] ?? code.replace(/^(Key|Digit|Arrow)/, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ");

on("program", ({ keys: layout }) => {
  const unusual = Object.entries(layout).filter(
    ([code, name]) => plain(code).toUpperCase() !== name,
  );
  const items = unusual.map(([code, name]) => element("span", element("kbd", plain(code)), name));
  const lead = items.length
    ? "Each key presses the machine's key of the same name. These keys differ:"
    : "This machine has no keys.";
  const choice = "The arrows, Enter, Shift, Z, X, A, S, D and C also work the controller";
  fill(
    "keys",
    hasOwnPad(layout) && element("p", element("label", alsoPad, " ", choice)),
    element("p.quiet", lead),
    element("div.key-list", items),
  );
});
