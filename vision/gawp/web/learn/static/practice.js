// Practice: choosing a round, playing it, and how it went.

import { h, svg } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, button, memory, remember, switches } from "./app.js";
import { circle, coach, confetti, evidence, play } from "./parts.js";
import { PENALTY_SECONDS, Round, TABLES } from "./round.js";

const LEVELS = ["Easy", "Tricky", "Real table"];
const CARDS = { 2: [6, 9, 15], 3: [6, 12, 20] }; // by the size of a match, and level
const SHAPES = { 6: [3, 2], 9: [3, 3], 12: [4, 3], 15: [5, 3], 20: [5, 4] }; // columns and rows
const MATCHES = { 2: "pair", 3: "three" };
const CHEER_MS = 1100; // to enjoy a find, before the next table
const CLOCK_MS = 250;

let round = null;
let cheering = false;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const chosenRound = () => new Round(memory.size, CARDS[memory.size][memory.level]);
const onShow = () => location.hash === "#practise" && !document.hidden;

setInterval(() => round && !round.over && app.redraw(), CLOCK_MS);

/** Called at every redraw, whichever screen is on show. */
export const watchRound = () => round?.watch(onShow());

export function practice() {
  if (!round?.puzzle) return menu();
  return round.over && !cheering ? result() : playing();
}

function start() {
  round = chosenRound();
  round.deal();
}

function stop() {
  round = null;
  app.redraw();
}

function menu() {
  const { size, count, kind } = chosenRound();
  const best = memory.best[kind];
  const forget = () => remember({ best: { ...memory.best, [kind]: undefined } });
  return h(
    "section.menu",
    coach(
      "calm",
      h("h1", { tabindex: -1 }, "Beat the clock"),
      h("p", `I deal ${TABLES} tables of ${count} cards. Find the ${MATCHES[size]} on each! A wrong try or a hint adds ${PENALTY_SECONDS} seconds.`),
    ),
    switches("Look for", [[2, "Pairs"], [3, "Threes"]], size, (chosen) => remember({ size: chosen })),
    switches("How hard", [...LEVELS.entries()], memory.level, (level) => remember({ level })),
    button(".primary.big", "Start", start),
    best && h("p.row.muted", `Your best: ${clock(best)}`, button(".quiet", "Forget it", forget)),
  );
}

function stars() {
  const star = (_, index) =>
    svg(
      "svg.star",
      { viewBox: "0 0 24 24", class: { true: "gold", false: "silver" }[round.found[index]] },
      svg("path", { d: "M12 2l3 6.5 7 1-5 5 1.2 7-6.2-3.4-6.2 3.4 1.2-7-5-5 7-1z" }),
    );
  const label = `${round.found.length} of ${TABLES} found`;
  return h(".stars", { role: "img", "aria-label": label }, Array.from({ length: TABLES }, star));
}

function playing() {
  const [columns, rows] = SHAPES[round.count];
  const stalled = round.solved && !cheering; // The next table did not arrive.
  const help = stalled
    ? button(".primary", "Deal", () => round.deal())
    : button("", "Hint", () => round.hint(), { key: "hint", disabled: round.solved || round.hints > round.size });
  return h(
    "section.round",
    h(".score", stars(), h("b.clock", { role: "timer" }, clock(round.seconds))),
    h(
      ".table",
      h(
        ".grid",
        { key: round.puzzle.cards.join(), role: "group", "aria-label": "Cards", style: { "--columns": columns, "--rows": rows } },
        round.puzzle.cards.map(card),
      ),
    ),
    advice(),
    h(".row.tools", circle(), help, button(".quiet", "Stop", stop)),
  );
}

function card(colours, index) {
  const picked = round.picked.includes(index);
  const hinted = round.puzzle.match.slice(0, Math.max(0, round.hints - 1)).includes(index);
  const look = round.solved ? (picked ? "won" : "idle") : hinted && "hinted";
  return button(".pick", face(colours), (event) => pick(index, event.currentTarget), {
    class: look,
    style: { "--place": index },
    "aria-pressed": picked,
    "aria-description": hinted ? "hinted" : null,
  });
}

async function pick(index, element) {
  const played = round;
  play("tap");
  const verdict = await played.pick(index);
  if (!verdict || round !== played) return;
  play(verdict.right ? "right" : "wrong");
  if (!verdict.right) return;
  confetti(element);
  cheering = true;
  app.redraw();
  await new Promise((resolve) => setTimeout(resolve, CHEER_MS));
  if (!played.over) await played.deal();
  cheering = false;
  app.redraw();
  if (played.over && round === played) {
    play("won");
    confetti(document.querySelector(".gawper"));
  }
}

function advice() {
  const { verdict, hints, puzzle, size } = round;
  if (verdict?.right) return coach("glad", h("p", h("b", "GAWP! "), verdict.text), evidence(verdict));
  if (verdict) return coach("sorry", h("p", verdict.text), evidence(verdict));
  if (hints > 1) return coach("calm", h("p", hints > size ? "Tap the glowing cards." : "A glowing card is part of it."));
  if (hints) return coach("calm", h("p", "Look for cards with ", h("b", puzzle.pattern_name), "."));
  const again = round.returning && " This pattern caught you out before.";
  return coach("calm", h("p", h("b", `Find the ${MATCHES[size]}!`), again));
}

function result() {
  const gold = round.found.filter(Boolean).length;
  const title = round.record ? "Your best time!" : gold === TABLES ? "A perfect round!" : "Round finished!";
  const owed = Object.keys(memory.missed).length > 0 && " I’ll bring back the patterns that were tricky.";
  const harder = () => (remember({ level: memory.level + 1 }), start());
  return h(
    "section.ending",
    stars(),
    h("b.clock", clock(round.seconds)),
    coach(
      "glad",
      h("h1", { tabindex: -1 }, title),
      h("p", `You found all ${TABLES}${gold ? `, and ${gold} of them first time` : ""}.`, !round.record && ` Your best is ${clock(memory.best[round.kind])}.`, owed),
    ),
    button(".primary.big", "Play again", start),
    h(".row", memory.level < LEVELS.length - 1 && button("", "Make it harder", harder), button(".quiet", "Choose another round", stop)),
  );
}
