// A buzz, from naming the rule to the vote. Each function returns a title, then what goes under it.

import { h } from "../core/dom.js";
import { app, button, choose, move, speaksFor } from "./app.js";
import { footnotes, named } from "./board.js";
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
  const props = { key: player, role: "group", "aria-label": player, class: player === app.view.me && "mine" };
  return h(".ballot", props, named(player), controls);
}

function answer({ buzzer, rule, breakers, admitted }) {
  const line = (player) => {
    const reply = (label, admits) => button("", label, () => move("answer", player, { admits }));
    if (admitted.includes(player)) return ballot(player, "owned up");
    return ballot(player, "is thinking", [reply("Own up", true), reply("Dispute", false)]);
  };
  return [
    `${buzzer} accuses ${listed(breakers)}`,
    h("blockquote.small", rule.text),
    h(".ballots", breakers.map(line)),
  ];
}

function vote({ call: { rule, breakers, votes }, pawns }) {
  const cast = new Map(Object.entries(votes));
  const line = ({ name: player }) => {
    const choice = (label, broken) =>
      button("", label, () => move("vote", player, { broken }), {
        "aria-pressed": cast.get(player) === broken,
      });
    return ballot(player, cast.has(player) ? "has voted" : "is thinking", [
      choice("Yes", true),
      choice("No", false),
    ]);
  };
  return [
    `Vote: did ${listed(breakers)} break it?`,
    h("blockquote.small", rule.text),
    h("p.label", `It takes ${Math.floor(pawns.length / 2) + 1} of ${pawns.length} to say yes`),
    h(".ballots", pawns.map(line)),
  ];
}
