// A verdict, large, with the taps that put it right.

import { h } from "../core/dom.js";
import { play, send } from "./app.js";
import { explanation, mark } from "./cards.js";
import { button, playerStyle } from "./parts.js";

export function matchName(game) {
  return game.match_size === 3 ? "three" : "pair";
}

export function headline(call, game) {
  const match = matchName(game);
  const asked = { player: "Who took it?", verdict: `Was it a ${match}?`, penalty: "No take. Penalty?" }[call.asks];
  const told = {
    right: `A ${match}!`,
    wrong: `Not a ${match}`,
    unshouted: "No shout",
    locked_out: "Not yours",
    penalty: "Too slow",
  };
  return asked ?? told[call.kind];
}

/** What the call's sentences add to its headline and reasons. */
function remainder({ kind, text, reasons, asks }) {
  if (asks === "penalty") return text.replace(" Penalty?", "");
  if (kind === "right" || (asks === "player" && reasons.length)) return null;
  return kind === "wrong" && reasons.length ? text.slice(text.indexOf(". ") + 2) : text;
}

export function signed(change) {
  return change > 0 ? `+${change}` : `−${-change}`;
}

export function verdict(call, game) {
  const player = game.players[call.player];
  const sign = ["right", "wrong"].includes(call.kind) && mark(call.kind === "right");
  const more = remainder(call);
  return [
    h("h2.headline", sign, headline(call, game)),
    player &&
      h(
        "p.whose",
        { style: playerStyle(player.name) },
        h("bdi", player.name),
        call.change !== 0 && h("b", signed(call.change)),
      ),
    explanation(call),
    more && h("p.aside", more),
  ];
}

export function amend(call, change) {
  return play("amend", { target: call.id, ...change });
}

/** The buttons that answer the call's question, or overrule it. `keyed` gives them their shortcuts. */
export function rulings(call, game, keyed = false) {
  const match = matchName(game);
  const rule = (label, valid, primary) =>
    button(label, () => amend(call, { valid }), {
      class: primary ? "primary" : null,
      shortcut: keyed ? (valid ? "Y" : "N") : null,
    });
  if (call.asks === "penalty") return [call.player !== null && rule("Penalty", true, true), rule("Let it go", false)];
  if (call.asks === "verdict") return [rule("Yes", true, true), rule("No", false, true)];
  if (["unshouted", "locked_out"].includes(call.kind)) {
    const allow = () =>
      amend(
        call,
        call.player === null ? { valid: call.reasons.every((reason) => reason.holds) } : { player: call.player },
      );
    return button("Count it anyway", allow, { class: "primary", shortcut: keyed ? "Y" : null });
  }
  const overrulings = {
    right: [`Not a ${match}`, false],
    wrong: [`It is a ${match}`, true],
    penalty: ["Let it go", false],
  };
  return overrulings[call.kind] && rule(...overrulings[call.kind]);
}

/** One tap gives the take, or the penalty, to another player. */
export function takers(call, game, keyed = false) {
  const penalty = call.asks === "penalty" && call.player === null;
  const taker = ({ name }, index) =>
    button(h("bdi", name), () => amend(call, { player: index, valid: penalty || null }), {
      class: "taker",
      style: playerStyle(name),
      "aria-label": `It was ${name}`,
      "aria-pressed": call.player === index,
      "aria-keyshortcuts": keyed ? `Shift+${index + 1}` : null,
    });
  return (
    !game.alone &&
    h(
      ".row.takers",
      { class: call.asks === "player" ? "asking" : null },
      h("span.label", "It was"),
      game.players.map(taker),
    )
  );
}

export function undoButton(id, label = "Undo", props = {}) {
  return button(label, () => send("undo", { id }), props);
}
