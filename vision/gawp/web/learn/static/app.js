// What the three screens share: redrawing, asking the laptop, and what this browser remembers.

import { h, toast } from "../core/dom.js";

const MEMORY = "gawpLearning 1"; // the number is the version of its format

export const app = { redraw: () => {} };

/** `missed`: by pattern, the clean finds still owed. `best`: by kind of round, the fewest seconds. `step`: of the lesson. */
export const memory = { sound: true, step: 0, size: 2, level: 0, missed: {}, best: {}, ...stored() };

export function remember(change) {
  Object.assign(memory, change);
  try {
    localStorage[MEMORY] = JSON.stringify(memory);
  } catch {} // Storage is blocked: it lasts as long as this page.
  app.redraw();
}

function stored() {
  try {
    return JSON.parse(localStorage[MEMORY]);
  } catch {
    return {};
  }
}

/** Resolves to the laptop's answer or, having said so, to null if there is none. */
export async function ask(path, query = {}) {
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`);
    if (response.ok) return await response.json();
  } catch {}
  toast("The laptop did not answer. Check that Gawp is running, then try again.");
  return null;
}

export function button(look, label, onclick, props = {}) {
  return h(`button${look}`, { type: "button", key: typeof label === "string" ? label : null, onclick, ...props }, label);
}

/** A row of buttons, of which one is down. `options` are [value, label] pairs. */
export function switches(label, options, chosen, choose) {
  const option = ([value, text]) => button("", text, () => choose(value), { key: value, "aria-pressed": value === chosen });
  return h(".switches", { role: "group", "aria-label": label }, h("span.label", label), options.map(option));
}
