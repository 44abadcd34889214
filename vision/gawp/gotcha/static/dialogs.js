// The laptop's dialogs.

import { h } from "../core/dom.js";
import { button, dialog, form, send } from "./app.js";
import { joining } from "./lobby.js";
import { named } from "./pawns.js";

export function optionsDialog({ options, limits }) {
  const field = (label, props) => h("label.stack", label, h("input", { required: true, ...props }));
  const save = ({ champ, wrongWay, first, second }, element) => {
    send("options", { options: { champ, wrong_way: wrongWay, printed_tops: [first, second] } });
    element.closest("dialog").close();
  };
  const fields = [
    field("Spaces from Start to Champ", {
      name: "champ",
      type: "number",
      min: 2,
      max: 30,
      value: options.champ,
    }),
    field("Spaces from Start back to Wrong Way", {
      name: "wrongWay",
      type: "number",
      min: 1,
      max: 6,
      value: options.wrong_way,
    }),
    field("First printed Top", { name: "first", maxlength: limits.text, value: options.printed_tops[0] }),
    field("Second printed Top", { name: "second", maxlength: limits.text, value: options.printed_tops[1] }),
  ];
  return dialog("options", "Options", form(".stack", save, fields, h("button.primary", "Save")));
}

export function excusesDialog({ game }) {
  const showing = [...game.pairs.map((pair) => pair.rule), ...game.mats, game.just_covered].filter(Boolean);
  const texts = new Set([...showing.map((rule) => rule.what), ...game.excused.map(([, text]) => text)]);
  const group = (text) => {
    const toggle = ({ name }) => {
      const excused = game.excused.some((excuse) => excuse[0] === name && excuse[1] === text);
      const bound = showing.some((rule) => rule.what === text && [null, name].includes(rule.only));
      const flip = () => send("excuse", { excuse: { player: name, text, excused: !excused } });
      return (bound || excused) && button("", named(name), flip, { key: name, "aria-pressed": excused });
    };
    return h(
      ".stack",
      { key: text, role: "group", "aria-label": text },
      h("b", `…${text}`),
      h(".row", game.pawns.map(toggle)),
    );
  };
  const help =
    "Tap anyone who cannot physically do a card. Nobody can buzz them for it, now or in later games.";
  return dialog(
    "excuses",
    "Excuse a player",
    h("p.muted", help),
    texts.size ? [...texts].map(group) : h("p", "No rules yet."),
  );
}

export function catchesDialog({ history }) {
  const line = ({ id, text, rule, undone }) =>
    h(
      "li.row.spread",
      { key: id },
      h("div", h(undone ? "s" : "b", text), h("p.muted", `${rule.who} ${rule.what}`)),
      button(".quiet", undone ? "Bring back" : "Undo", () => send("undo", { id, undone: !undone }), { key: "undo" }),
    );
  const lines = history.catches.length
    ? h("ul.stack", history.catches.map(line))
    : h("p", "Nobody has been caught yet.");
  return dialog("catches", "Catches so far", lines);
}

/** Phones that are waiting for a yes. They stay in view until they have an answer. */
export function takeovers(view) {
  const line = ({ name, number }) => {
    const answer = (look, label, yes) => button(look, label, () => send("answer_takeover", { name, number, yes }));
    const words = h("p", "The phone that shows ", h("b", number), " asks for ", h("b", h("bdi", name)), "’s seat and hand.");
    return h(".takeover.row", { key: number }, words, answer(".primary", `Yes, it is ${name}’s`, true), answer("", "No", false));
  };
  return h(".takeovers.stack", { key: "takeovers", role: "status" }, view.takeovers.map(line));
}

export function phonesDialog(view) {
  const line = ({ name, phone }) =>
    h(
      "li.row.spread",
      { key: name },
      named(name),
      h("span.muted", phone ? "connected" : "asleep or out of reach"),
      button(".quiet", "Free the seat", () => send("free_seat", { name })),
    );
  const seated = view.players.filter(({ phone }) => phone !== null);
  const help = h("p.muted", "A freed seat plays on the laptop, until you let another phone take it.");
  return dialog(
    "phones",
    "Phones",
    joining(),
    takeovers(view),
    seated.length > 0 && [h("ul.stack", seated.map(line)), help],
  );
}
