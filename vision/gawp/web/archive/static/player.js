// A player's own page: their games, how quick they were each evening, and the patterns that they miss.

import { h, toast } from "../core/dom.js";
import { face } from "../core/faces.js";
import { counted } from "../static/parts.js";
import { ask, button, dialog } from "./asking.js";

const SHOWN_EVENINGS = 12;
const SHOWN_PATTERNS = 3;

const state = { name: "", player: null, fault: null, merging: null, past: null };

const sheet = dialog("player", () => ({ title: h("bdi", state.name), body: body() }));

/** `past` is the list of past games: it has everybody's `names()`, `gameList(games)`, and `reload()`. */
export function openPlayer(name, past) {
  Object.assign(state, { name, past, player: null, fault: null, merging: null });
  sheet.open();
  load(name);
}

export const closePlayer = sheet.close;

function set(changes) {
  Object.assign(state, changes);
  sheet.redraw();
}

function load(name) {
  return ask(`player?${new URLSearchParams({ name })}`).then(
    (player) => set({ player, name: player.name, merging: null }),
    ({ message }) => set({ fault: message }),
  );
}

function body() {
  const { player, fault } = state;
  if (!player) return h("p.muted", fault ?? "Looking…");
  const { standing, evenings, patterns, games, faults } = player;
  const missed = patterns.filter((pattern) => pattern.missed > 0).slice(0, SHOWN_PATTERNS);
  return [
    faults.map((text) => h("p.fault", text)),
    standing && h("p", `${counted(standing.wins, "win")} in ${counted(standing.games, "game")}.`),
    evenings.length > 0 && [h("h3", "Seconds to spot a match"), reactions(evenings.slice(-SHOWN_EVENINGS))],
    missed.length > 0 && [h("h3", "Patterns most missed"), h("ul.row.patterns", missed.map(missedPattern))],
    h("h3", "Name"),
    state.merging ? confirmMerge(state.merging) : renameForm(),
    player.former_names.map(formerName),
    h("h3", "Games"),
    state.past.gameList(games),
  ];
}

function reactions(evenings) {
  const slowest = Math.max(...evenings.map((evening) => evening.typical));
  const row = ({ date, typical, fastest, takes }) =>
    h(
      "tr",
      h("th", { scope: "row" }, new Date(`${date}T12:00`).toLocaleDateString([], { dateStyle: "medium" })),
      h("td.bar", h("i", { style: { "--share": typical / (slowest || 1) } })),
      [typical.toFixed(1), fastest.toFixed(1), takes].map((figure) => h("td", figure)),
    );
  const headings = ["Evening", "", "Usually", "Fastest", "Takes"].map((text) => h("th.label", { scope: "col" }, text));
  return h("table.standings", h("thead", h("tr", headings)), h("tbody", evenings.map(row)));
}

function missedPattern({ name, example, found, missed }) {
  return h("li.row", face(example), h("span", name, h("small.muted", ` ${missed} of ${missed + found}`)));
}

function renameForm() {
  const onsubmit = (event) => {
    event.preventDefault();
    const wanted = event.target.elements.name.value.trim();
    const same = (name) => name.toLowerCase() === wanted.toLowerCase();
    const other = state.past.names().find((name) => same(name) && name !== state.name);
    if (other) set({ merging: other });
    else if (wanted !== state.name) rename(wanted);
  };
  const field = { name: "name", value: state.name, maxlength: 24, required: true, "aria-label": "New name" };
  return h(
    "form.row",
    { key: state.name, onsubmit },
    h("input", field),
    h("button", "Rename"),
    h("span.muted", "Give another player’s name to make the two one."),
  );
}

function confirmMerge(other) {
  return h(
    ".row",
    h("p", "Are ", h("bdi", state.name), " and ", h("bdi", other), " one person?"),
    button("Yes, merge them", () => rename(other), { class: "primary" }),
    button("No", () => set({ merging: null })),
  );
}

function formerName(name) {
  const separate = () => change(`renamings?${new URLSearchParams({ name })}`, { method: "DELETE" });
  const props = { class: "quiet", "aria-label": `Give ${name} their games back` };
  return h(".row", { key: name }, h("p", "Also played as ", h("bdi", name)), button("Undo", separate, props));
}

function rename(name) {
  return change("renamings", { method: "POST", body: JSON.stringify({ old: state.name, new: name }) });
}

async function change(path, options) {
  try {
    const { name } = await ask(path, options);
    await Promise.all([load(name), state.past.reload()]);
  } catch ({ message }) {
    toast(message);
  }
}
