// Scenes, the pin, and the replay that follows a save.

import { latest, on, request } from "./connection.js";
import { button, byId, connectForm, element, fill, grouped } from "./dom.js";

const menu = byId("scene");

menu.onfocus = () => request("look");
menu.onchange = () => {
  request("scene", { name: menu.value });
  menu.blur();
};
byId("pin").onclick = () => request("pin");
byId("forget").onclick = () => request("forget");
connectForm("keep-form", (fields) => request("keep", fields));

on("scenes", ({ names, chosen }) => {
  const all = ["", ...new Set([...names, ...(chosen ? [chosen] : [])])];
  // A menu closes if its options are replaced.
  if (String(all) !== String([...menu.options].map((each) => each.value)) || !menu.length)
    menu.replaceChildren(...all.map((name) => new Option(name || "No scene", name)));
  menu.value = chosen ?? "";
});

function whereSavesReturn({ pin, returns_to: frame }) {
  if (pin !== null) return `Saves return to frame ${grouped(pin)}`;
  if (frame === null) return "Press a key to start recording";
  const isHere = frame === latest.state.frame;
  return isHere ? "Recording: saves return here" : `Saves return to frame ${grouped(frame)}`;
}

on("state", ({ recording }) => {
  const isPinned = recording.pin !== null;
  byId("returns").textContent = byId("returns").title = whereSavesReturn(recording);
  byId("returns").className = isPinned ? "changed" : "quiet";
  byId("forget").hidden = !isPinned;
  byId("restart").firstChild.data = isPinned ? "To pin" : "Restart";
});

on("progress", ({ frame, goal }) => {
  const [text, bar, cancel] = byId("progress").children;
  const isSearch = goal < frame;
  byId("progress").hidden = goal === undefined;
  if (goal === undefined) return;
  text.textContent = isSearch
    ? `Looking back: frame ${grouped(frame)}`
    : `Replaying: frame ${grouped(frame)} of ${grouped(goal)}`;
  bar.value = frame / (isSearch ? latest.state?.frame : goal) || 0;
  cancel.hidden = !isSearch;
  cancel.onclick = () => request("cancel");
});

on("kept", ({ name, frame }) => {
  // The last message comes again to a page that is opened later.
  if (!latest.state) return;
  byId("keep-form").reset();
  const test = `@pytest.mark.kit(scene="${name}")\ndef test_${name}(machine): assert not machine.run(50).hazards`;
  fill(
    "kept",
    button("Close", () => (byId("kept").hidden = true)),
    element("b.good", `Kept as scenes/${name}.py`),
    element("p", `It plays as far as frame ${grouped(frame)}. A test starts from there like this:`),
    element("pre", `import pytest\n\n${test}`),
  );
  byId("kept").hidden = false;
});
