// Elements are built only here, from nodes and strings, so no text is ever read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(2).filter((child) => child || child === 0);

/** `name` is a tag and its classes, such as "span.quiet". Children that are false are left out. */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  made.append(...present(children));
  return made;
}

// A click is lost if what was pressed is replaced before the release.
let pressed = null;
const heldBack = new Map();

addEventListener("pointerdown", ({ target }) => (pressed = target.closest("a, button, summary")));
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, () =>
    setTimeout(() => {
      pressed = null;
      for (const [id, children] of heldBack) fill(id, ...children);
    }),
  );
}

export function fill(id, ...children) {
  heldBack.delete(id);
  if (byId(id).contains(pressed)) heldBack.set(id, children);
  else byId(id).replaceChildren(...present(children));
}

export function badge(id, text, tone = "") {
  const target = byId(id);
  target.textContent = text;
  for (const each of ["good", "bad", "changed", "quiet"])
    target.classList.toggle(each, each === tone);
}

export function button(text, onclick) {
  return Object.assign(element("button", text), { onclick });
}

/** A link that does something on the page. */
export function action(text, act) {
  const onclick = (event) => {
    event.preventDefault();
    act();
  };
  return Object.assign(element("a", text), { href: "#", onclick });
}

export const titled = (made, title) => Object.assign(made, { title });

export const image = (src, alt) => Object.assign(element("img.screenshot"), { src, alt });

export function enlargeable(picture) {
  picture.onclick = () => picture.classList.toggle("enlarged");
  return titled(picture, picture.alt);
}

const opened = new Set();

/** Panels are filled again with each result, which must not close what the user has unfolded. */
export function rememberOpen(key, details) {
  details.open = opened.has(key);
  details.ontoggle = () => (details.open ? opened.add(key) : opened.delete(key));
  return details;
}

/** A box that kept the focus would take the keys from the machine. */
export function connectForm(id, submit) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    document.activeElement.blur();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
}

/** A click turns it into a box. Enter submits that, and Escape or leaving it puts it back. */
export function editable(shown, value, submit) {
  shown.classList.add("editable");
  shown.onclick = () => {
    const box = Object.assign(element("input.edit"), { value, spellcheck: false });
    box.onblur = () => setTimeout(() => box.replaceWith(shown));
    box.onkeydown = ({ key }) => {
      if (key === "Enter") submit(box.value);
      if (key === "Enter" || key === "Escape") box.blur();
    };
    shown.replaceWith(box);
    box.focus();
    box.select();
  };
  return shown;
}

export function showTab(id) {
  document.querySelector(`[aria-controls=${id}]`).click();
  byId(id).scrollIntoView({ block: "nearest" });
}

export function onShownOrHidden(id, listener) {
  new MutationObserver(listener).observe(byId(id), { attributeFilter: ["hidden"] });
}

export function connectTabs() {
  for (const tab of document.querySelectorAll("[aria-controls]")) {
    tab.onclick = () => {
      for (const each of tab.parentElement.querySelectorAll("[aria-controls]")) {
        each.ariaSelected = each === tab;
        byId(each.getAttribute("aria-controls")).hidden = each !== tab;
      }
    };
  }
}

export const hex = (value, digits) => value.toString(16).toUpperCase().padStart(digits, "0");

export const grouped = (number) => number.toLocaleString("en");

export const frameRange = ([first, last]) => `frames ${grouped(first)} to ${grouped(last)}`;

export const count = (number, noun) =>
  `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
