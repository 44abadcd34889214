// The panel that says what happens next, and takes a turn: draw, play, read.

import { h } from "../core/dom.js";
import { app, button, choose, hasPhone, move, playsHere, send, speaksFor } from "./app.js";
import { card } from "./board.js";
import { callStage } from "./call.js";
import { colourOf, named, pawn } from "./pawns.js";
import { KIND_NAMES } from "./words.js";

const STEPS = { draw: drawStep, play: playStep, read: readStep };

export function stage(game) {
  const star = game.champ ?? game.call?.buzzer ?? game.current;
  const [title, ...body] = (game.champ ? champStage : game.call ? callStage : STEPS[game.step])(game);
  return h(
    "section.stage.stack",
    {
      "aria-label": "What happens next",
      class: game.call ? "buzzed" : game.champ && "won",
      style: colourOf(star),
    },
    game.ruling && h("p.ruling", { class: game.ruling.upheld && "upheld" }, game.ruling.text),
    h("h2", { tabindex: -1 }, pawn(star), h("span", title)),
    body,
  );
}

const turnOf = (name) => (name === app.view.me ? "Your turn" : `${name}’s turn`);

function champStage(game) {
  return [
    `${game.champ} is the Champ!`,
    h("p.muted", "All rules are lifted. You may touch your hair again."),
    app.view.is_host && button(".primary.big", "Play again", () => send("deal")),
  ];
}

function drawStep({ current, pile }) {
  const left = pile ? `${pile} to draw` : "Reshuffling next";
  const back = [h("strong", playsHere(current) ? "Draw a card" : "Gotcha!"), h("small", left)];
  if (!playsHere(current))
    return [turnOf(current), app.view.is_host && h(".pile", back), onTheirPhone(current)];
  return [
    turnOf(current),
    app.view.is_host && h("p.muted", `Everyone else, look away: drawing shows ${current}’s hand.`),
    button(".pile", back, () => move("draw", current)),
  ];
}

function onTheirPhone(name) {
  if (!app.view.is_host) return null;
  if (app.view.players.find((player) => player.name === name).phone)
    return h("p.muted", `${name} plays on a phone.`);
  return [
    h("p.muted", `${name}’s phone is asleep or out of reach.`),
    button(".quiet", "Play on the laptop instead", () => send("free_seat", { name })),
  ];
}

function playStep(game) {
  const { current } = game;
  if (!playsHere(current)) return [`${current} is choosing a card`, onTheirPhone(current)];
  if (!app.view.hand) {
    const show = button(".primary.big", "Show my hand", () => send("show_hand"));
    return [turnOf(current), h("p.muted", `Only ${current} presses this. Everyone else, look away.`), show];
  }
  const chosen = app.view.hand.find(({ id }) => id === app.choice.card);
  const hide = app.view.is_host && button(".quiet", "Hide my hand", () => send("hide_hand"));
  if (!chosen) return ["Play one card", hand(app.view.hand, (id) => choose({ card: id })), hide];
  const [title, places] = chosen.kind === "individual" ? matChoices(game, chosen) : pairChoices(game, chosen);
  const back = button(".quiet", "Choose another card", () => choose({ card: null, taken: null }));
  return [title, card(chosen.kind, chosen.text), places, back];
}

/** With `pick`, the cards are buttons. */
export function hand(cards, pick) {
  const face = ({ kind, text }) => card(kind, text, h("small.kind", KIND_NAMES[kind]));
  const item = (held) =>
    h("li", { key: held.id }, pick ? button(".pick", face(held), () => pick(held.id)) : face(held));
  return h("ul.hand", { "aria-label": "Your hand" }, cards.map(item));
}

function pairChoices(game, chosen) {
  const option = ({ top, rule }, pair) => {
    const [who, what] =
      chosen.kind === "top" ? [chosen.text, rule?.what ?? "… (no rule yet)"] : [top, chosen.text];
    const covered = chosen.kind === "top" ? top : rule?.what;
    const label = [h("span", `${who} ${what}`), covered && h("small.muted", `Covers “${covered}”`)];
    return button(".option", label, () => move("play", game.current, { card: chosen.id, pair }));
  };
  return ["Make which rule?", game.pairs.map(option)];
}

function matChoices(game, chosen) {
  const taken = app.choice.taken ?? null;
  if (game.mats.length === game.mat_limit && taken === null) {
    const option = ({ who, what }) =>
      button(".option", [named(who), h("small.muted", what)], () => choose({ taken: who }), { key: who });
    return ["Take whose mat?", game.mats.map(option)];
  }
  const free = game.pawns.filter(({ name }) => name === taken || game.mats.every((mat) => mat.who !== name));
  const give = ({ name }) =>
    button("", named(name), () => move("play", game.current, { card: chosen.id, to: name, taken }), {
      key: name,
    });
  return ["Give it to whom?", h(".people", free.map(give))];
}

function readStep({ current, unread }) {
  const look = app.view.is_host && hasPhone(current) ? ".quiet" : ".primary.big";
  return [
    current === app.view.me ? "Read this aloud" : `${current}, read this aloud`,
    h("blockquote", unread.text),
    speaksFor(current) && button(look, "It has been read", () => move("read", current)),
  ];
}
