// The socket to `kit watch`, and the latest message on each topic.

export const latest = {};

const listeners = new Map();
const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";

/** Call `listener` after each message on any of some topics, given as "program state". */
export function on(topics, listener) {
  for (const topic of topics.split(" "))
    listeners.set(topic, [...(listeners.get(topic) ?? []), listener]);
}

export function publish(topic, message) {
  latest[topic] = message;
  for (const listener of listeners.get(topic) ?? []) listener(message);
}

/** The latest on a topic, unless that is about an earlier build than the one that is running. */
export function current(topic) {
  return latest[topic]?.build === latest.program?.build ? latest[topic] : undefined;
}

/** The terminal's report, which covers the first frames. It does not apply after a replay. */
export function firstReport() {
  const report = latest.result?.report;
  return report?.build === latest.program?.build && !latest.program?.is_replay ? report : undefined;
}

export function request(what, details = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: what, ...details }));
}

// A build comes with only the files that differ from the last whole set.
on("program", (program) => {
  const edited = new Map(program.edited.map((file) => [file.name, file]));
  program.files = (latest.sources?.files ?? []).map((file) => edited.get(file.name) ?? file);
});

socket.onmessage = ({ data }) => {
  if (typeof data === "string") {
    const message = JSON.parse(data);
    publish(message.topic, message);
  } else {
    request("drawn");
    publish("picture", data);
  }
};
socket.onclose = () => publish("closed", {});
