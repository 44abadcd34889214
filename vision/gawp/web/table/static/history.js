// Everything that has been scored, and the evidence for each verdict.

import { h } from "../core/dom.js";
import { app, play, send } from "./app.js";
import { face, inkPicker, inWords } from "./cards.js";
import { button, playerStyle } from "./parts.js";
import { closeSheet, openSheet } from "./sheet.js";
import { amend, headline, matchName, rulings, signed, takers, undoButton, verdict } from "./verdict.js";

const DEEDS = {
  take: "A take",
  shout: "A shout with no take",
  deck_empty: "The deck is empty",
  finish: "Game ended early",
  no_match: "All agreed: no match",
};

export function describe({ move }, game) {
  if (move.kind !== "amend") return DEEDS[move.kind];
  if (move.cards) return `Cards corrected to ${move.cards.map(inWords).join(" and ")}`;
  return move.player === null ? `Ruled: ${move.valid ? "yes" : "no"}` : `Given to ${game.players[move.player]?.name}`;
}

export function history({ game }) {
  if (!game) return null;
  const lines = game.history.toReversed().map((line) => historyLine(line, game));
  const missed = button("Add a take that I missed", () => openSheet(missedTake), {
    class: "quiet",
    disabled: game.phase === "over",
  });
  return {
    title: "History",
    body: [lines.length ? h("ul.history", lines) : h("p.muted", "Nothing has been taken yet."), h(".row", missed)],
  };
}

function historyLine(line, game) {
  const call = game.calls.find(({ id }) => id === line.id);
  const player = call ? call.player : line.move.kind === "take" ? line.move.player : null;
  const cards = line.move.kind === "take" ? (call ?? line.move).cards : [];
  return h(
    "li.row",
    { key: line.id, class: line.undone ? "undone" : null },
    h("span.thumbs", cards.slice(0, 4).map(face)),
    h("b.what", call ? headline(call, game) : describe(line, game)),
    game.players[player] &&
      h(
        "span.whose",
        { style: playerStyle(game.players[player].name) },
        h("bdi", game.players[player].name),
        Boolean(call?.change) && h("b", signed(call.change)),
      ),
    call && button("Evidence", () => openSheet(evidence(line.id))),
    line.undone
      ? button("Bring back", () => send("undo", { id: line.id, undone: false }), { class: "quiet" })
      : undoButton(line.id, "Undo", { class: "quiet" }),
  );
}

/** Returns the sheet for the verdict with this id. */
export function evidence(id) {
  let cards = []; // A verdict puts the winner first, but the cards must not swap places under a finger.
  return ({ game }) => {
    const call = game?.calls.find((call) => call.id === id);
    if (!call) return null;
    const key = game.history.find((line) => line.id === id)?.evidence;
    if (String(cards.toSorted()) !== String(call.cards.toSorted())) cards = corrected(cards, call.cards);
    const correct = (index) => (colours) => amend(call, { cards: cards.with(index, colours) });
    const picker = (colours, index) =>
      h(".correcting", { key: index }, face(colours), inkPicker(`${id} ${index}`, colours, correct(index)));
    return {
      title: "Evidence",
      body: h(
        ".evidence",
        h(
          ".stack",
          key
            ? h(
                ".moments",
                ["before", "after"].map((moment) => picture(key, moment)),
              )
            : h("p.muted", "There are no pictures of this."),
          call.cards.length > 0 && [
            h("p.label", "Misread? Tap the right colour"),
            h(".row.pickers", cards.map(picker)),
          ],
        ),
        h(
          ".slate",
          { class: call.kind },
          verdict(call, game),
          h(".fixes", takers(call, game), h(".row", rulings(call, game), undoButton(id))),
        ),
      ),
    };
  };
}

/** The new cards, with those that have not changed in their old places. */
function corrected(old, fresh) {
  if (old.length !== fresh.length) return fresh;
  const spare = [...fresh];
  const kept = old.map((colours) => (spare.includes(colours) ? spare.splice(spare.indexOf(colours), 1) : null));
  return kept.map((card) => (card ? card[0] : spare.shift()));
}

function picture(key, moment) {
  const src = `evidence/${key}/${moment}`;
  const image = h("img", { src, alt: `The table ${moment} the take` });
  return h("figure", h("a", { href: src, target: "_blank" }, image), h("figcaption.label", moment));
}

function missedTake({ game }) {
  const add = (player, valid) => () => play("take", { player, valid }) && closeSheet();
  const row = ({ name }, index) =>
    h(
      "li.row.voice",
      h("bdi", name),
      button(`took a ${matchName(game)}`, add(index, true), { "aria-label": `${name} took a ${matchName(game)}` }),
    );
  return game && { title: "A take that I missed", body: h("ul.stack", game.players.map(row)) };
}

/** The newest thing that a plain Undo would take back. */
export function lastUndoable() {
  return app.view.game.history.findLast((line) => !line.undone);
}
