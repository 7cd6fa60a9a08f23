// A worker, so that a busy page holds up no sound. A message is a count of samples, the samples,
// and then the scopes' points if they have been asked for.

const socket = new WebSocket(new URL("sound", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";
const opening = new Promise((resolve) => (socket.onopen = resolve));
let player;

onmessage = async ({ data: wantsScopes, ports }) => {
  player ??= ports[0];
  await opening;
  socket.send(wantsScopes ? "scopes" : "");
};

socket.onmessage = ({ data }) => {
  const end = 4 + 4 * new DataView(data).getUint32(0, true);
  player?.postMessage(new Int16Array(data.slice(4, end)));
  if (end < data.byteLength) postMessage(new Float32Array(data.slice(end)));
};
