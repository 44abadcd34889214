// Everything that is heard: speech, chimes, Solitaire's beat, and the words for screen readers.

import { announce } from "../core/dom.js";
import { beep, hush, speak } from "../core/speech.js";
import { app, on, preferences } from "./app.js";
import { deafDuring } from "./microphone.js";

const NOTE_SECONDS = 0.09;
const CHIMES = {
  right: [523, 659, 784],
  wrong: [220, 165],
  shout: [880],
  unsure: [440, 554],
  over: [523, 659, 784, 1047],
}; // hertz
const VERDICTS = ["right", "wrong", "unsure", "unshouted", "locked_out", "no_take", "penalty", "void", "answer"];
const KEYS = {
  verdict: "Press Y or N.",
  penalty: "Press Y or N.",
  player: "Press shift and the player’s number.",
  contested: "Press shift and the player’s number, or B to put the cards back.",
};
// An instruction is spoken once it has stood this long: a dealer who is already dealing needs no telling.
const PATIENCE_MS = 1500;
const TROUBLE_MS = 3000; // Trouble that passes sooner is not worth a word.
const BEAT = { hz: 660, seconds: 0.04 };

let audible = true;
const loud = () => audible && preferences.voice !== "silent";
const thorough = () => preferences.voice === "everything";

export function setAudible(value) {
  audible = value;
}

function say(text, aloud = true) {
  announce(text);
  if (aloud && loud()) deafDuring(speak(text));
}

function chime(notes = []) {
  if (!loud() || !notes.length) return;
  notes.forEach((hz, index) => setTimeout(() => beep(hz, NOTE_SECONDS * 1.5), index * NOTE_SECONDS * 1000));
  deafDuring(new Promise((done) => setTimeout(done, (notes.length + 1) * NOTE_SECONDS * 1000)));
}

function scoreLine() {
  const { players, cards_left: left } = app.view.game;
  return `${players
    .filter((player) => player.present)
    .map(({ name, score }) => `${name} ${score}`)
    .join(", ")}. ${left} left.`;
}

export function sayScores() {
  hush();
  say(scoreLine());
}

function words(call) {
  // On the piles the next card is down before three reasons could be read out.
  const reasons = call.kind === "right" && !app.view.game.piles && call.reasons.map((reason) => `${reason.text}.`);
  const extras = thorough() ? [KEYS[call.asks], call.change !== 0 && scoreLine()] : [];
  return [call.text, reasons, extras].flat().filter(Boolean).join(" ");
}

on("calls", ({ calls }) => {
  // A nameless shout may have been a laugh, and gets no fanfare.
  const told = calls.filter((call) => !call.quiet || (call.kind === "shout" && call.player !== null));
  if (!told.length || !app.view.game) return;
  if (told.some((call) => [...VERDICTS, "shout"].includes(call.kind))) hush(); // Old news must not hold it up.
  chime(CHIMES[told.at(-1).kind]);
  say(told.map(words).join(" "));
});

/** Calls `act` with a value once it has stayed the same for `ms`. */
function steady(ms, act) {
  let [last, timer] = [];
  return (value) => {
    if (value === last) return;
    clearTimeout(timer);
    last = value;
    if (value) timer = setTimeout(() => act(value), ms);
  };
}

// Whose turn it is changes every second or two, and would drown everything else.
const instruct = steady(PATIENCE_MS, (text) => say(text, app.view.game?.next.action !== "turn" || thorough()));
const complain = steady(TROUBLE_MS, (text) => say(text, Boolean(app.view.game) || thorough()));

on("view", ({ game, picture, trouble, notices, held_up: held }, before) => {
  const { action, text, may_be_empty: ask } = game?.next ?? {};
  instruct(action !== "blind" && (ask && thorough() ? `${text} Press D if it is empty.` : text));
  for (const notice of notices) if (before && !before.notices.includes(notice)) say(notice, Boolean(game));
  if (held && String(held.cards) !== String(before?.held_up?.cards)) {
    hush();
    say([held.text, ...held.reasons.map((reason) => reason.text), ...(held.cures ?? [])].join(". "));
  }
  const unread =
    !picture.advice.good && picture.cards.length > 0 && [picture.advice.text, ...picture.advice.cures].join(" ");
  complain(trouble || (game ? game.phase === "playing" && unread : thorough() && (unread || picture.advice.text)));
  if (game && before?.game && (game.phase === "paused") !== (before.game.phase === "paused")) {
    say(game.phase === "paused" ? "Paused." : "Carry on.");
  }
  keepBeat(game?.phase === "playing" && !game.clearing ? game.beat : null);
});

let [beatSeconds, metronome] = [null, undefined];

function keepBeat(seconds) {
  if (seconds === beatSeconds) return;
  clearInterval(metronome);
  beatSeconds = seconds;
  if (seconds) metronome = setInterval(strike, seconds * 1000);
}

function strike() {
  if (loud()) beep(BEAT.hz, BEAT.seconds, "square");
  document
    .getElementById("beat")
    ?.animate([{ opacity: 1, scale: 1.2 }, {}], { duration: beatSeconds * 700, easing: "ease-out" });
}
