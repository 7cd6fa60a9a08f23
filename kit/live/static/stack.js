// The call stack, which is worked out only while it is in sight.

import { request, on } from "./connection.js";
import { byId, element, fill, onShownOrHidden, titled } from "./dom.js";
import { link } from "./source.js";

const GUESS = "This call is too old to replay. It is a guess, from a return address on the stack.";

function row({ name, kind, is_guess: isGuess, address, source }) {
  const tone = { routine: "", interrupt: "changed" }[kind] ?? "quiet";
  const shown = element(`code.${tone}`, name);
  const place = source ? link(source) : kind !== "interrupt" && address;
  return element("div.row", isGuess ? titled(shown, GUESS) : shown, element("span.end", place));
}

on("state", ({ paused, stack }) => {
  if (paused && !stack && !byId("stack").hidden) request("stack", { shown: true });
  fill("stack", stack?.map(row) ?? (!paused && element("p.quiet", "Pause to see the calls.")));
});

onShownOrHidden("stack", () => request("stack", { shown: !byId("stack").hidden }));
