// The game: the slate with the verdict, the dealer's instruction, and the scores.

import { h } from "../core/dom.js";
import { app, on, play, send } from "./app.js";
import { cycle, explanation, face } from "./cards.js";
import { evidence } from "./history.js";
import { inspector } from "./inspector.js";
import { button, counted, minutes, playerStyle } from "./parts.js";
import { openSheet } from "./sheet.js";
import { tapped } from "./stage.js";
import { matchName, rulings, takers, verdict } from "./verdict.js";

const REMARK_SECONDS = 5; // for which an answer stays in the dealer's line
const FAINT_OFFER_SECONDS = 8; // A nameless shout with no take was most likely a laugh.
const HINT_STEPS = 4;
const REMARKS = ["answer", "no_match", "covered", "round", "out", "note"];
const EXAMPLES = { 2: ["RYY", "YBB"], 3: ["RYY", "YBB", "BRR"] };

let remark = null;

on("calls", ({ calls }) => {
  const call = calls.findLast(({ kind }) => REMARKS.includes(kind));
  if (!call) return;
  remark = { text: call.text, until: now() + REMARK_SECONDS };
  app.redraw();
});

/** The time on the server's clock. */
export function now() {
  return Date.now() / 1000 - app.view.epoch;
}

/** The call on the slate. */
export function latestCall(game) {
  return game.calls.reduce((latest, call) => (latest?.id > call.id ? latest : call), null);
}

export function slate({ game, picture }) {
  const chosen = tapped.among(picture.cards);
  const call = latestCall(game);
  if (chosen.length) {
    const correct = ({ key }, colours) => send("correct", { key, colours });
    const done = button("Done", () => tapped.clear(), { class: "primary", shortcut: "Escape" });
    return h(".slate", { key: "tapped" }, inspector(chosen, correct), h(".fixes", done));
  }
  if (game.phase === "paused") {
    const resume = button("Carry on", () => play("resume"), { class: "primary start" });
    return h(
      ".slate",
      { key: "paused" },
      h("h2.headline", "Paused"),
      h("p", "Nothing counts, and the clock has stopped."),
      resume,
    );
  }
  // A take that is refused starts the lock-out again, and its verdict must not be hidden behind it.
  if (game.lock && !(call?.kind === "locked_out" && now() - call.t < REMARK_SECONDS)) return shouted(game);
  if (game.hint) return hinted(game);
  if (!call) return welcome(game);
  const fixes = h(
    ".fixes",
    takers(call, game, true),
    h(
      ".row",
      rulings(call, game, true),
      button("Evidence", () => openSheet(evidence(call.id)), { shortcut: "E" }),
    ),
  );
  return h(
    ".slate",
    { key: `call ${call.id} ${call.kind}`, class: call.asks ? "asking" : call.kind, "data-t": call.t },
    verdict(call, game),
    fixes,
  );
}

function shouted({ lock, players, reach_seconds: seconds }) {
  return h(
    ".slate.shouted",
    { key: `lock ${lock.until}`, style: { ...playerStyle(players[lock.player].name), "--seconds": seconds } },
    h("p.gawp", "GAWP!"),
    h("h2.headline", h("bdi", players[lock.player].name)),
    h("p", "Everyone else: hands off."),
    h(".fuse"),
  );
}

function hinted(game) {
  const { step, text, pattern, cards } = game.hint;
  // A pattern is drawn in greys: which rectangles are alike, and nothing of their colours.
  const secret = () =>
    pattern ? h("span.pattern", { class: `pattern-${pattern}`, "aria-hidden": true }, h("i", h("i"))) : face(null);
  const card = (_, index) => (index < cards.length ? face(game.table[cards[index]]) : secret());
  return h(
    ".slate.hint",
    { key: `hint ${step}` },
    h("p.label", `Hint ${step} of ${HINT_STEPS}`),
    h("h2.headline", cards.length ? `Here is ${cards.length === 1 ? "one card" : `the ${matchName(game)}`}.` : text),
    h(".faces", Array.from({ length: game.match_size }, card)),
    cycle(),
  );
}

function welcome(game) {
  return h(
    ".slate",
    { key: "welcome" },
    h("h2.headline", `Spot a ${matchName(game)}`),
    explanation({ cards: EXAMPLES[game.match_size], reasons: [] }, true),
    h(
      "p",
      `For example. Every rectangle must beat the same one on the ${game.match_size === 3 ? "next" : "other"} card.`,
    ),
    cycle(),
  );
}

export function dealerLine({ game }) {
  if (game.phase === "over") return null;
  const said = remark && now() < remark.until ? remark.text : null;
  const text = said ?? game.next.text;
  const resting = game.phase === "paused" ? "Paused." : "Eyes on the table.";
  const stuck = game.phase !== "playing";
  return h(
    ".dealer.panel.row",
    { class: said ? "telling" : text ? "ordering" : null },
    game.beat && h("span.beat", { id: "beat", "aria-hidden": true }),
    h(".words", h("p.instruction", { key: text }, text || resting), waiting(game)),
    game.clearing && button("Play with these", () => send("cleared")),
    game.next.action === "agree" && button("We agree", () => play("no_match", { agreed: true }), { class: "primary" }),
    button("Are there any?", () => play("ask_any"), { shortcut: "A", disabled: stuck }),
    button("Hint", () => play("ask_hint"), { shortcut: "H", disabled: stuck }),
  );
}

/** Questions that are not on the slate. */
function waiting(game) {
  const onSlate = game.hint || game.phase === "paused" ? null : latestCall(game);
  const earlier = game.questions.filter((call) => call.asks !== "penalty" && call.id !== onSlate?.id);
  if (earlier.length) {
    return button(`Rule on ${counted(earlier.length, "earlier take")}`, () => openSheet(evidence(earlier[0].id)), {
      class: "primary small",
    });
  }
  const faint = game.questions.find((call) => call.quiet && now() - call.t < FAINT_OFFER_SECONDS);
  return faint && h(".row.faint", "A shout, but no take. Penalty?", takers(faint, game));
}

export function scores({ game, phones, setup }) {
  const best = Math.max(...game.players.map((player) => player.score));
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
      game.piles && !game.alone && game.table[index] !== "" && face(game.table[index]),
      h("b.points", { key: player.score }, player.score),
    );
  const fact = (name, value) => h("li.score.fact", h(".who", name), h("b.points", value));
  const record = game.best_times[0];
  return h(
    "ul.scores",
    { class: game.players.length > 4 ? "crowded" : null },
    game.players.map(score),
    game.beat && fact("Pairs covered", game.covered),
    record && fact("Best time", minutes(record.seconds)),
  );
}
