// Each module listens for the messages that it shows.

import { connectTabs } from "./dom.js";
import "./status.js";
import "./toolbar.js";
import "./picture.js";
import "./overlay.js";
import "./pointer.js";
import "./errors.js";
import "./source.js";
import "./handlers.js";
import "./slack.js";
import "./timing.js";
import "./hazards.js";
import "./changes.js";
import "./tests.js";
import "./recording.js";
import "./inspector.js";
import "./breakpoints.js";
import "./stack.js";
import "./watches.js";
import "./disassembly.js";
import "./video.js";
import "./sound.js";
import "./scopes.js";
import "./input.js";

connectTabs();
