// The switch and the volume. The server makes sound only while some tab has it on.

import { on, publish } from "./connection.js";
import { byId, onShownOrHidden } from "./dom.js";
import { RATE } from "./sound_queue.js";

const [toggle, volume, panel] = [byId("hear"), byId("volume"), byId("sound")];
const SMOOTHING = 0.015; // seconds
const LOUDEST = 2; // few tunes use even half of a machine's range

let output; // a promise of the audio nodes, once the user has clicked or pressed a key
let receiver;
let isOn = localStorage.sound !== "off";
volume.value = localStorage.volume ?? volume.value;

async function openOutput() {
  const context = new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
  await context.audioWorklet.addModule("sound_player.js");
  const player = new AudioWorkletNode(context, "player", { outputChannelCount: [2] });
  const gain = new GainNode(context, { gain: 0 });
  player.connect(gain).connect(context.destination);
  player.port.onmessage = ({ data: { seconds, gaps } }) => {
    const delay = seconds + context.baseLatency + (context.outputLatency ?? 0);
    publish("sound_delay", { delay, gaps });
  };
  return { context, player, gain };
}

function connect(player) {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker("sound_socket.js");
  worker.postMessage(!panel.hidden, [port1]);
  player.port.postMessage(null, [port2]);
  worker.onmessage = ({ data }) => publish("scopes", data);
  return worker;
}

async function update() {
  toggle.ariaPressed = isOn && Boolean(output);
  if (!output) return;
  const { context, player, gain } = await output;
  const level = isOn * LOUDEST * volume.value ** 2;
  gain.gain.setTargetAtTime(level, context.currentTime, SMOOTHING);
  if (!isOn) receiver?.terminate();
  receiver = isOn ? (receiver ?? connect(player)) : undefined;
  publish("sound", { isOn });
}

/** A browser allows no sound before a click or a key. */
function start({ target }) {
  if (!isOn || target === toggle || !navigator.userActivation.isActive) return;
  output ??= openOutput();
  if (!receiver) update();
}

addEventListener("click", start, true);
addEventListener("keydown", start, true);

toggle.onclick = () => {
  isOn = !isOn || !output;
  localStorage.sound = isOn ? "on" : "off";
  output ??= openOutput();
  update();
};
volume.oninput = () => {
  localStorage.volume = volume.value;
  update();
};
volume.onpointerup = () => volume.blur();
onShownOrHidden("sound", () => receiver?.postMessage(!panel.hidden));

on("program", ({ channels }) => (toggle.hidden = volume.hidden = !channels.length));
