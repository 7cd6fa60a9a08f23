// Colours a line of source. It knows only enough of each dialect to find comments and labels.

import { element } from "./dom.js";

const COMMENTS = { beebasm: /[;\\].*/, mads: /^\s*\*\s.*|(?:;|\/\/).*/ };
const LABELS = { beebasm: /^\s*\.[\w^*]+/, mads: /^[\w?@]+/, rgbds: /^\s*(?:[\w.#@]+:+|\.\w+)/ };
const USUAL_COMMENT = /;.*/;
const USUAL_LABEL = /^\s*[\w.@]+:+/;
const STRING = /"[^"]*"|'[^']*'/;
const NUMBER = /[$&][\da-f]+\b|%[01]+\b|\b\d\w*/;

export function highlighter(dialect) {
  const kinds = {
    comment: COMMENTS[dialect] ?? USUAL_COMMENT,
    label: LABELS[dialect] ?? USUAL_LABEL,
    string: STRING,
    number: NUMBER,
  };
  const groups = Object.entries(kinds).map(([kind, pattern]) => `(?<${kind}>${pattern.source})`);
  const token = new RegExp(groups.join("|"), "gi");
  return (text) => {
    const parts = [];
    let end = 0;
    for (const match of text.matchAll(token)) {
      const kind = Object.keys(kinds).find((each) => match.groups[each]);
      parts.push(text.slice(end, match.index), element(`span.token-${kind}`, match[0]));
      end = match.index + match[0].length;
    }
    return [...parts, text.slice(end)];
  };
}
