// A buzz, from naming the rule to the vote. Each function returns a title, then what goes under it.

import { h } from "../core/dom.js";
import { app, button, choose, move, speaksFor } from "./app.js";
import { footnotes } from "./board.js";
import { named } from "./pawns.js";
import { listed } from "./words.js";

export function callStage(game) {
  const { call } = game;
  const parts = call.disputed ? vote(game) : call.rule ? answer(call) : name(game);
  return [
    ...parts,
    speaksFor(call.buzzer) &&
      button(".quiet.last", "Take back the buzz", () => move("withdraw", call.buzzer)),
  ];
}

function name(game) {
  const { buzzer } = game.call;
  const title = buzzer === app.view.me ? "You buzzed first!" : `${buzzer} buzzed!`;
  if (!speaksFor(buzzer)) return [title, h("p.muted", "Wait to hear who broke what.")];
  const rules = game.buzzable.filter((rule) => rule.suspects.length > 0);
  const rule = rules.find(({ id }) => id === app.choice.rule);
  if (rule) return [title, nameBreakers(buzzer, rule)];
  const option = (each) => {
    const pick = () => choose({ rule: each.id, breakers: each.suspects.length === 1 ? each.suspects : [] });
    return button(".option", [h("span", each.text), footnotes(each, game)], pick, { key: each.id });
  };
  return [
    title,
    h("p.label", rules.length ? "Which rule was broken?" : "No rule binds anyone else"),
    rules.map(option),
  ];
}

function nameBreakers(buzzer, rule) {
  const { breakers } = app.choice;
  const toggle = (player) => {
    const chosen = breakers.includes(player);
    const flip = () =>
      choose({ breakers: chosen ? breakers.filter((other) => other !== player) : [...breakers, player] });
    return button("", named(player), flip, { key: player, "aria-pressed": chosen });
  };
  const accuse = () => move("accuse", buzzer, { rule: rule.id, breakers });
  return [
    h("blockquote.small", rule.text),
    h("p.label", "Who broke it?"),
    h(".people", rule.suspects.map(toggle)),
    button(".primary.big", "Accuse", accuse, { disabled: breakers.length === 0 }),
    button(".quiet", "Choose another rule", () => choose({ rule: null })),
  ];
}

/** One player's line: their two buttons if this screen speaks for them, else how they stand. */
function ballot(player, standing, choices) {
  const controls = choices && speaksFor(player) ? h(".row", choices) : h("span.muted", standing);
  const props = { key: player, role: "group", "aria-label": player, class: choices && player === app.view.me && "mine" };
  return h(".ballot", props, named(player), controls);
}

/** How each of the accused stands, with their buttons if they have yet to answer. */
function pleas({ admitted, disputing, findings }, players) {
  const line = (player) => {
    const reply = (label, admits) => button("", label, () => move("answer", player, { admits }));
    const finding = findings.find((each) => each.player === player);
    if (finding) return ballot(player, finding.guilty ? "lost the vote" : "was cleared");
    if (admitted.includes(player)) return ballot(player, "owned up");
    if (disputing.includes(player)) return ballot(player, "disputes it too");
    return ballot(player, "is thinking", [reply("Own up", true), reply("Dispute", false)]);
  };
  return h(".ballots", { key: "pleas" }, players.map(line));
}

function answer(call) {
  return [
    `${call.buzzer} accuses ${listed(call.breakers)}`,
    h("blockquote.small", call.rule.text),
    pleas(call, call.breakers),
  ];
}

function vote({ call, pawns }) {
  const { rule, votes } = call;
  const [about] = call.disputing;
  const others = call.breakers.filter((player) => player !== about);
  const cast = new Map(Object.entries(votes));
  const line = ({ name: player }) => {
    const choice = (label, broken) =>
      button("", label, () => move("vote", player, { broken, about }), {
        "aria-pressed": cast.get(player) === broken,
      });
    return ballot(player, cast.has(player) ? "has voted" : "is thinking", [
      choice("Yes", true),
      choice("No", false),
    ]);
  };
  return [
    `Vote: did ${about} break it?`,
    h("blockquote.small", rule.text),
    h("p.label", `It takes ${Math.floor(pawns.length / 2) + 1} of ${pawns.length} to say yes`),
    h(".ballots", pawns.map(line)),
    others.length > 0 && [h("p.label", "Also accused"), pleas(call, others)],
  ];
}
