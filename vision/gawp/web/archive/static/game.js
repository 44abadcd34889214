// A saved game: its result, and each call with its replay. Questions are answered and calls put right here.

import { h, toast } from "../core/dom.js";
import { answers, verdict } from "../static/verdict.js";
import { ask, button, dialog } from "./asking.js";
import { saveMistakeButton } from "./mistake.js";
import { replay } from "./replay.js";

const state = { key: null, game: null, chosen: null, notes: [], changed: null, busy: false };

const sheet = dialog("saved-game", () => {
  const { game } = state;
  const when = new Date(game.started).toLocaleString([], { dateStyle: "long", timeStyle: "short" });
  return { title: `${game.title}, ${when}`, body: body(game) };
});

/** It opens at the first open question. `changed()` is called after each ruling. */
export async function openGame(key, changed, notes = []) {
  try {
    const game = await ask(`games/${key}`);
    const first = game.calls.find((call) => call.asks) ?? game.calls[0];
    Object.assign(state, { key, game, chosen: first?.id, notes, changed });
    sheet.open();
  } catch ({ message }) {
    toast(message);
  }
}

function set(changes) {
  Object.assign(state, changes);
  sheet.redraw();
}

async function amend(call, change) {
  if (state.busy) return;
  state.busy = true;
  try {
    const body = JSON.stringify({ t: 0, target: call.id, ...change });
    set({ game: await ask(`games/${state.key}`, { method: "POST", body }) });
    state.changed();
  } catch ({ message }) {
    toast(message);
  }
  state.busy = false;
}

function body(game) {
  const call = game.calls.find(({ id }) => id === state.chosen);
  const score = ({ name, score }) => h("span", h("bdi", name), " ", h("b", score));
  return [
    h("p.row.result", game.players.map(score), h("span.muted", { role: "status" }, game.summary?.text ?? "Unfinished.")),
    state.notes.map((note) => h("p.fault", note)),
    call
      ? h(".columns", h("ol.calls", game.calls.map(line)), h(".stack", replay(state.key, call.id)), ruling(call, game))
      : h("p.muted", "Nothing was taken in this game."),
  ];
}

function line(call) {
  const whole = Math.max(0, Math.floor(call.seconds));
  const time = h("span.muted", `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`);
  const outcome = call.asks || call.withdrawn ? "asked" : call.kind === "right" ? "right" : "wrong";
  const props = { class: outcome, "aria-pressed": call.id === state.chosen };
  return h("li", { key: call.id }, button([time, h("span", call.text)], () => set({ chosen: call.id }), props));
}

function ruling(call, game) {
  const next = game.calls.find((other) => other.asks && other !== call);
  const more = [
    next && button("Next question", () => set({ chosen: next.id }), { key: "next", class: "primary" }),
    call.mistake && saveMistakeButton({ game: state.key, move: call.id }),
  ];
  return h(
    ".slate",
    { class: call.asks ? "asking" : call.kind },
    verdict(call, game),
    h(".fixes", answers(call, game, amend, { more })),
  );
}
