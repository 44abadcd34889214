// The keyboard. A key presses the button that names it in aria-keyshortcuts, so the two cannot disagree.

import { buzzKeys } from "../core/buzzer.js";
import { toast } from "../core/dom.js";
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
const ANSWER_KEYS = /^([YNB]|Shift\+\d)$/;
const WITHOUT_BUTTON = { G: () => play("shout"), S: sayScores };

export function bindKeys() {
  document.addEventListener("keydown", press, true);
  buzzKeys(app.link, () => (app.view?.game ? present(app.view.game).map((player) => player.name) : []));
}

function press(event) {
  if (!app.view?.game || !event.key || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const digit = event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
  // Some keyboards need Shift for their digits.
  const typing = digit ? "input:not([type=range], [type=checkbox])" : "input:not([type])";
  if (event.target.matches?.(typing)) return;
  if (digit) event.stopImmediatePropagation(); // It is not a buzz.
  const key = digit ? `Shift+${digit}` : event.key.replace(/^.$/, (letter) => letter.toUpperCase());
  const dialogs = document.querySelectorAll("dialog[open]");
  if (dialogs.length || event.target.matches?.("select, input")) {
    if (ANSWER_KEYS.test(key) && answer(key)) event.preventDefault();
    return;
  }
  const target = buttonFor(key, document);
  if (target) target.click();
  else WITHOUT_BUTTON[key]?.();
}

function buttonFor(key, within) {
  return within?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
}

/** Answers the question in the open sheet, or else the one that waits behind it. */
function answer(key) {
  const inSheet = document.querySelector("dialog[open] .asking");
  const target = buttonFor(key, inSheet ?? document.querySelector("#side :is(.asking, .question)"));
  if (target && !inSheet) toast(`Answered: ${target.ariaLabel ?? target.firstChild.textContent}`);
  target?.click();
  return Boolean(target);
}
