// A verdict, large, with the taps that put it right.

import { h } from "../core/dom.js";
import { mark } from "../core/faces.js";
import { play, send } from "./app.js";
import { explanation } from "./cards.js";
import { button, playerStyle } from "./parts.js";

export function matchName(game) {
  return game.match_size === 3 ? "three" : "pair";
}

/** Those at the table, each with their number in the game. */
export function present(game) {
  return game.players.map((player, number) => ({ ...player, number })).filter((player) => player.present);
}

export function headline(call, game) {
  const match = matchName(game);
  const asked = {
    player: "Who took it?",
    verdict: `Was it a ${match}?`,
    contested: `Whose ${match}?`,
    penalty: "No take. Penalty?",
  }[call.asks];
  const told = {
    right: `A ${match}!`,
    wrong: `Not a ${match}`,
    unshouted: "No shout",
    locked_out: "Not yours",
    penalty: "Too slow",
    void: "No score",
  };
  return asked ?? told[call.kind];
}

/** What the call's sentences add to its headline and reasons. */
function remainder({ kind, text, reasons, asks, claimants }) {
  if (asks === "penalty") return text.replace(" Penalty?", "");
  if (kind === "right" || (asks === "player" && reasons.length && !claimants.length)) return null;
  return kind === "wrong" && reasons.length ? text.slice(text.indexOf(". ") + 2) : text;
}

/** Whose call it is, and what it won or cost them. */
export function whose(call, game) {
  const player = game.players[call.player];
  const change = call.change !== 0 && h("b", call.change > 0 ? `+${call.change}` : `−${-call.change}`);
  return player && h("p.whose", { style: playerStyle(player.name) }, h("bdi", player.name), change);
}

export function verdict(call, game) {
  const sign = ["right", "wrong"].includes(call.kind) && mark(call.kind === "right");
  const more = remainder(call);
  return [
    h("h2.headline", sign, headline(call, game)),
    whose(call, game),
    explanation(call.asks === "contested" ? { ...call, reasons: [] } : call),
    more && h("p.aside", more),
  ];
}

export function amend(call, change) {
  return play("amend", { target: call.id, ...change });
}

/**
 * The buttons that answer the call's question, or overrule it. `keyed` gives them their shortcuts, and `more` are
 * put beside them.
 */
export function answers(call, game, { keyed = false, more = null } = {}) {
  const change = (fields) => () => amend(call, fields);
  return [takers(call, game, change, keyed), h(".row", rulings(call, game, change, keyed), more)];
}

function rulings(call, game, change, keyed) {
  const match = matchName(game);
  const ruling = (label, fields, key, primary) =>
    button(label, change(fields), { class: primary ? "primary" : null, shortcut: keyed ? key : null });
  const yes = (label, primary) => ruling(label, { valid: true }, "Y", primary);
  const no = (label, primary) => ruling(label, { valid: false }, "N", primary);
  const back = (label, key) => ruling(label, { void: true }, key);
  const asked = {
    penalty: () => [call.player !== null && yes("Penalty", true), no("Let it go")],
    verdict: () => [yes("Yes", true), no("No", true), back("Put them back", "B")],
    contested: () => back("Put them back, at no cost", "B"),
    player: () => back("Nobody: put them back", "B"),
  }[call.asks];
  if (asked) return asked();
  if (["unshouted", "locked_out", "void"].includes(call.kind)) {
    const holds = call.reasons.every((reason) => reason.holds);
    return ruling("Count it anyway", call.player === null ? { valid: holds } : { player: call.player }, "Y", true);
  }
  return { right: no(`Not a ${match}`), wrong: yes(`It is a ${match}`), penalty: no("Let it go") }[call.kind];
}

/** One tap gives the take, or the penalty, to a player. Those between whom a question lies come first. */
function takers(call, game, change, keyed) {
  if (game.alone) return null;
  const nameless = call.asks === "penalty" && call.player === null;
  const asking = ["player", "contested"].includes(call.asks);
  const likely = ({ number }) => asking && (!call.claimants.length || call.claimants.includes(number));
  const lead = call.asks === "contested" ? "Give it to" : "It was";
  const taker = (player) =>
    button(h("bdi", player.name), change({ player: player.number, valid: nameless || null }), {
      key: player.name,
      class: likely(player) ? "taker likely" : "taker",
      style: playerStyle(player.name),
      "aria-label": `${lead} ${player.name}`,
      "aria-pressed": call.player === player.number,
      "aria-keyshortcuts": keyed ? `Shift+${player.key}` : null,
    });
  const players = present(game).map((player, index) => ({ ...player, key: index + 1 }));
  return h(".row.takers", h("span.label", lead), players.toSorted((a, b) => likely(b) - likely(a)).map(taker));
}

export function undoButton(id, label = "Undo", props = {}) {
  return button(label, () => send("undo", { id }), props);
}
