// Small pieces that several screens use.

import { h } from "../core/dom.js";
import { app } from "./app.js";

const PLAYER_COLOURS = 8;
const NICKNAME_LETTERS = 3;
const WHOLE_NAME_LETTERS = 5; // A name so short fits on its seat.
const LOGO = [
  ["G", "RYB"],
  ["A", "YBR"],
  ["W", "BRY"],
  ["P", "RBY"],
];

export function logo() {
  const tile = ([letter, inks]) =>
    h("span", { class: `ink-${inks[0]}` }, h("span", { class: `ink-${inks[1]}` }, letter));
  return h("h1.logo", { "aria-label": "Gawp" }, LOGO.map(tile));
}

/** A button. `shortcut` is the key that presses it: see shortcuts.js. */
export function button(label, onclick, { shortcut, ...props } = {}) {
  const key = shortcut && h("kbd", { "aria-hidden": true }, shortcut);
  return h("button", { type: "button", onclick, "aria-keyshortcuts": shortcut, ...props }, label, key);
}

export function choice(label, options, chosen, onchoose) {
  const option = ([value, text]) => h("option", { key: value, value, selected: value === chosen }, text);
  return h("select", { "aria-label": label, onchange: ({ target }) => onchoose(target.value) }, options.map(option));
}

/** A player keeps the colour that they had in the set-up, wherever they then sit. */
export function playerStyle(name) {
  return { "--player": `var(--player-${app.view.colours.indexOf(name) % PLAYER_COLOURS})` };
}

/** A short name, or the start of a long one and as much more as tells it from the others: Sama and Samu. */
export function nickname(name, names) {
  const letters = [...name];
  if (letters.length <= WHOLE_NAME_LETTERS) return name;
  const start = letters.slice(0, NICKNAME_LETTERS).join("");
  const alike = names.filter((other) => [...other].slice(0, NICKNAME_LETTERS).join("") === start);
  if (alike.length < 2) return start;
  const longest = Math.max(...alike.map((other) => [...other].length));
  for (let at = NICKNAME_LETTERS; at < longest; at++) {
    if (new Set(alike.map((other) => [...other][at]?.trim() ?? "")).size === alike.length)
      return start + (letters[at] ?? "");
  }
  return start + (alike.indexOf(name) + 1);
}

export function learnLinks(look = "") {
  return [
    h("a.button", { class: look, href: "learn/" }, "How to play"),
    h("a.button", { class: look, href: "learn/#practise" }, "Practise"),
  ];
}

/** The time on the server's clock. */
export function now() {
  return Date.now() / 1000 - app.view.epoch;
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
