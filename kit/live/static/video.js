// The Video tab: one view of what the chips hold, as a picture or as a table.

import { current, latest, on, request } from "./connection.js";
import { button, byId, element, fill, onShownOrHidden } from "./dom.js";
import { follow, placeOver } from "./explanation.js";

const MOST_ZOOM = 4;

const panel = byId("video");
const sheet = byId("sheet");
const table = byId("video-table");
let chosen = ""; // or the machine's first
let zoom = null; // or as large as fits
let shownNames;

const ask = () => request("video", { view: panel.hidden ? null : chosen });

function showNames({ names, name }) {
  if (String([name, names]) === shownNames) return;
  shownNames = String([name, names]);
  const choice = (each) => {
    const choose = () => {
      [chosen, zoom] = [each, null];
      ask();
    };
    return Object.assign(button(each, choose), { ariaPressed: each === name });
  };
  fill("video-names", names.map(choice));
}

/** A map wraps round, and so does what the screen shows of it. */
function outlines([x, y, width, height], size) {
  return [0, 1].flatMap((across) =>
    [0, 1].map((down) => {
      const box = [x - across * size[0], y - down * size[1], width, height];
      return placeOver(element("div.outline"), box, size);
    }),
  );
}

/** The largest scale at which the whole picture fits. A tall one scrolls rather than shrinks. */
function scaleOf([width, height]) {
  const { clientWidth, clientHeight } = byId("video-scroller");
  const most = Math.min(MOST_ZOOM, clientWidth / width, Math.max(1, clientHeight / height));
  return zoom ?? (most < 1 ? most : Math.floor(2 * most) / 2);
}

function showSheet({ picture, size, cell, outline }) {
  const scale = scaleOf(size);
  byId("sheet-picture").src = picture;
  sheet.style.width = `${size[0] * scale}px`;
  sheet.style.height = `${size[1] * scale}px`;
  sheet.classList.toggle("shrunk", scale < 1);
  byId("outlines").style.backgroundSize = cell.map((side) => `${Math.max(8, side) * scale}px`).join(" ");
  fill("outlines", outline && outlines(outline, size));
}

function rowOf({ values, picture, is_shown: isShown, is_at_beam: isAtBeam }) {
  return element(
    `tr.${isShown ? "" : "unshown"}.${isAtBeam ? "at-beam" : ""}`,
    element("td", picture && Object.assign(element("img"), { src: picture, alt: "" })),
    values.map((value) => element("td", value)),
  );
}

/** Only rows that have changed are replaced, so that their pictures do not flicker. */
function showTable({ columns, rows }) {
  fill("video-columns", element("th"), columns.map((name) => element("th", name)));
  const body = table.tBodies[0];
  while (body.rows.length > rows.length) body.lastChild.remove();
  for (const [index, row] of rows.entries()) {
    const [old, key] = [body.rows[index], JSON.stringify(row)];
    if (old?.key === key) continue;
    const made = Object.assign(rowOf(row), { key });
    if (old) old.replaceWith(made);
    else body.append(made);
  }
}

function show() {
  const view = current("video");
  if (panel.hidden) return;
  if (latest.program && !latest.program.raster) fill("video-note", "This machine has no screen.");
  sheet.hidden = byId("zoom").hidden = !view?.picture;
  table.hidden = !view?.rows?.length;
  if (!view) return;
  showNames(view);
  fill("video-note", view.note);
  if (view.picture) showSheet(view);
  else showTable(view);
  Object.assign(panel.dataset, { view: view.name, clock: view.clock });
}

follow(sheet, ({ clientX, clientY }) => {
  const { name, size, cell } = latest.video;
  const { left, top, width, height } = sheet.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width, (clientY - top) / height].map(
    (part, axis) => Math.floor((Math.min(part, 0.9999) * size[axis]) / cell[axis]) * cell[axis],
  );
  placeOver(byId("sheet-cell"), [x, y, ...cell], size);
  return { view: name, x, y };
});

follow(table, ({ target }) => {
  const row = target.closest("tbody tr");
  return row && { view: latest.video.name, x: 0, y: row.sectionRowIndex };
});

byId("show-grid").onclick = ({ target }) => {
  target.ariaPressed = sheet.classList.toggle("ruled");
};

for (const each of byId("zoom").querySelectorAll("[value]")) {
  each.onclick = () => {
    const wanted = scaleOf(latest.video.size) * each.value;
    zoom = Math.min(2 * MOST_ZOOM, 2 ** Math.max(-3, Math.round(Math.log2(wanted))));
    show();
  };
}

on("video", show);
on("program", () => {
  ask();
  show();
});
onShownOrHidden("video", ask);
new ResizeObserver(show).observe(panel);
