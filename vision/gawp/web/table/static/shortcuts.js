// The keyboard. A key presses the button that names it in aria-keyshortcuts, so the two cannot disagree.

import { buzzKeys } from "../core/buzzer.js";
import { sayScores } from "./announcer.js";
import { app, play } from "./app.js";
import { present } from "./verdict.js";

export const SHORTCUTS = [
  ["1 to 8", "shout for that player"],
  ["G", "shout, for whoever takes"],
  ["A", "are there any?"],
  ["H", "hint"],
  ["S", "say the scores"],
  ["Y / N", "answer or overrule"],
  ["B", "put the cards back"],
  ["D", "the deck is empty"],
  ["Shift 1 to 8", "it was that player"],
  ["E", "replay"],
  ["U", "undo"],
  ["L", "history"],
  ["P", "pause"],
];
const WITHOUT_BUTTON = { G: () => play("shout"), S: sayScores };

export function bindKeys() {
  document.addEventListener("keydown", press);
  buzzKeys(app.link, () => (app.view?.game ? present(app.view.game).map((player) => player.name) : []));
}

function press(event) {
  const busy = event.target.matches?.("select, input") || document.querySelector("dialog[open]");
  if (!app.view?.game || busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const digit = event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
  const key = digit ? `Shift+${digit}` : event.key.replace(/^.$/, (letter) => letter.toUpperCase());
  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (button) => button.getAttribute("aria-keyshortcuts") === key,
  );
  if (digit) event.stopImmediatePropagation(); // It is not a buzz.
  if (target) target.click();
  else WITHOUT_BUTTON[key]?.();
}
