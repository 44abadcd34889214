// How to play: one question at a time. A wrong answer is explained, and then you try again.

import { h } from "../core/dom.js";
import { face, INKS } from "../core/faces.js";
import { canSpeak, hush, speak } from "../core/speech.js";
import { app, ask, button, memory, remember } from "./app.js";
import { circle, coach, confetti, evidence, play } from "./parts.js";

const PRAISE = ["Yes!", "That’s it!", "Spot on!", "Brilliant!", "You’ve got it!"];

let questions = await ask("lesson");
let step = memory.step;
let tried = []; // the choices made on this question, the newest last
let readsAloud = false;

export function lesson() {
  if (!questions) return button(".primary", "Try again", async () => ((questions = await ask("lesson")), app.redraw()));
  const dots = questions.map((_, index) => h("li", { class: index < step ? "done" : index === step && "now" }));
  const progress = h("ol.progress", { role: "img", "aria-label": `${step} of ${questions.length} questions done` }, dots);
  return [progress, step < questions.length ? asking(questions[step]) : finished()];
}

const praise = () => PRAISE[step % PRAISE.length];

function asking(question) {
  const said = tried.at(-1)?.explanation;
  const answer = said?.right ? tried.at(-1).value : null;
  const words = said
    ? [h("p", h("b", said.right ? praise() : "Not quite."), " ", said.text), evidence(said)]
    : h("p", question.teaching);
  return h(
    "section.lesson",
    { key: step },
    h("p.label", question.topic),
    h(".scene", { class: question.cards.length > 0 && "with-cards" }, circle(), shown(question, answer)),
    coach(said ? (said.right ? "glad" : "sorry") : "calm", words),
    h("h1", { tabindex: -1 }, question.asks),
    h(".choices", question.choices.map((choice) => option(choice, answer !== null))),
    h(
      ".row.onward",
      step > 0 && button(".quiet", "Back", () => go(step - 1)),
      canSpeak() && button(".quiet", "Read to me", toggleReading, { "aria-pressed": readsAloud }),
      button(".primary.next", "Next", () => go(step + 1), { disabled: answer === null }),
    ),
  );
}

function shown({ cards }, answer) {
  const filled = (card) => (answer ? card.replace("?", answer) : card === "?" ? null : card);
  return cards.length > 0 && h(".cards", cards.map((card) => h("span", { key: filled(card) }, face(filled(card)))));
}

function option(choice, solved) {
  const { kind, value, explanation } = choice;
  const label = { ink: () => INKS[value], card: () => face(value), words: () => value }[kind]();
  const outcome = tried.includes(choice) && (explanation.right ? "right" : "wrong");
  const pick = ({ currentTarget }) => {
    tried.push(choice);
    play(explanation.right ? "right" : "wrong");
    if (explanation.right) confetti(currentTarget);
    app.redraw();
    if (explanation.right) document.querySelector(".next").focus();
    say(`${explanation.right ? praise() : "Not quite."} ${explanation.text}`);
  };
  const looks = [kind === "ink" && `ink-${value}`, outcome].filter(Boolean).join(" ");
  return button(`.choice.${kind}`, label, pick, { key: value, class: looks, disabled: solved });
}

function go(to) {
  [step, tried] = [to, []];
  remember({ step: step < questions.length ? step : 0 });
  document.querySelector("h1").focus();
  if (step < questions.length) return readQuestion();
  play("won");
  confetti(document.querySelector(".gawper"));
}

function finished() {
  return h(
    "section.ending",
    coach("glad", h("h1", { tabindex: -1 }, "You can play Gawp!"), h("p", "Now see how fast you can spot them.")),
    h("a.button.primary.big", { href: "#practise" }, "Try it against the clock"),
    button(".quiet", "Go through it again", () => go(0)),
  );
}

function toggleReading() {
  readsAloud = !readsAloud;
  app.redraw();
  readQuestion();
}

const readQuestion = () => say(`${questions[step].teaching} ${questions[step].asks}`);

function say(text) {
  hush();
  if (readsAloud) speak(text);
}
