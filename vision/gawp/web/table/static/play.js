// The game: the dealer's instruction, and the scores.

import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, on, play, send } from "./app.js";
import { button, minutes, now, playerStyle } from "./parts.js";
import { tapped } from "./stage.js";
import { present } from "./verdict.js";

const REMARK_SECONDS = 5; // for which an answer stays in the dealer's line
const STUCK_SECONDS = 6; // An order that stands this long may be for cards that nobody has.
const REMARKS = ["answer", "no_match", "covered", "round", "out", "note"];
const NEEDS_CARDS = ["deal", "extra", "turn", "redeal"];

let remark = null;
let orderedAt = -Infinity;

on("calls", ({ calls }) => {
  const call = calls.findLast(({ kind }) => REMARKS.includes(kind));
  if (!call) return;
  remark = { text: call.text, until: now() + REMARK_SECONDS };
  app.redraw();
});

on("view", ({ game }, before) => {
  if (before && game?.next.text !== before.game?.next.text) orderedAt = now();
  if (game?.number !== before?.game?.number) remark = null;
});

export function dealerLine({ game, picture, notices }) {
  const { next } = game;
  const said = remark && now() < remark.until ? remark.text : null;
  const hint = game.calls.at(-1)?.asks && game.hint?.text; // The slate is kept for the question.
  const text = said ?? (next.text || hint);
  const resting = game.phase === "paused" ? "Paused." : picture.ended ? "The video has ended." : "Eyes on the table.";
  const stuck = game.phase !== "playing";
  const overdue = NEEDS_CARDS.includes(next.action) && game.clock.running && now() - orderedAt > STUCK_SECONDS;
  return h(
    ".dealer.panel.row",
    { class: said ? "telling" : text ? "ordering" : null },
    game.beat && h("span.beat", { id: "beat", "aria-hidden": true }),
    h(
      ".words",
      h("p.instruction", { key: text }, text || resting),
      said && next.text && h("p.standing", next.text),
      notices.map((notice) => h("p.standing", notice)),
    ),
    game.clearing && button("Play with these", () => send("cleared")),
    next.action === "agree" && button("We agree", () => play("no_match", { agreed: true }), { class: "primary" }),
    (next.may_be_empty || overdue) && button("The deck is empty", () => play("deck_empty"), { shortcut: "D" }),
    button("Are there any?", () => play("ask_any"), { key: "any", shortcut: "A", disabled: stuck }),
    button("Hint", () => (tapped.clear(), play("ask_hint")), { key: "hint", shortcut: "H", disabled: stuck }),
  );
}

export function scores({ game, phones, setup }) {
  const best = Math.max(...present(game).map((player) => player.score));
  const score = (player, index) =>
    h(
      "li.score",
      {
        key: player.name,
        style: playerStyle(player.name),
        class: [!player.playing && "out", best > 0 && player.score === best && "leading"].filter(Boolean).join(" "),
      },
      h(
        ".who",
        h("bdi", player.name),
        h(
          "small",
          !game.alone && h("kbd", { title: `Key ${index + 1} shouts for ${player.name}` }, index + 1),
          [
            player.dealer && !game.alone && "deals",
            !player.playing && "out",
            phones[player.name] === false && !setup.keys && "phone asleep",
            game.piles && !game.alone && `${player.hand} in hand`,
          ]
            .filter(Boolean)
            .join(" · "),
        ),
      ),
      game.piles && !game.alone && game.table[player.number] !== "" && face(game.table[player.number]),
      h("b.points", { key: player.score }, player.score),
    );
  const fact = (name, value) => h("li.score.fact", h(".who", name), h("b.points", value));
  const record = game.best_times[0];
  return h(
    "ul.scores",
    { class: present(game).length > 4 ? "crowded" : null },
    present(game).map(score),
    game.beat && fact("Pairs covered", game.covered),
    record && fact("Best time", minutes(record.seconds)),
  );
}
