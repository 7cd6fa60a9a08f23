// Each module listens for the messages that it shows.

import { connectTabs } from "./dom.js";
import "./status.js";
import "./toolbar.js";
import "./picture.js";
import "./overlay.js";
import "./pointer.js";
import "./errors.js";
import "./source.js";
import "./results.js";
import "./inspector.js";
import "./input.js";

connectTabs();
