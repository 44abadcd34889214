// What people say outranks the camera: counts, missed takes, the deck and the players, in a game or after it.

import { h } from "../core/dom.js";
import { face } from "../core/faces.js";
import { app, play } from "./app.js";
import { button, counted, playerStyle } from "./parts.js";
import { playersSheet } from "./players.js";
import { closeSheet, openSheet } from "./sheet.js";
import { matchName, present } from "./verdict.js";

export const DECK_LIMITS = { min: 6, max: 270 };

export function fixButtons(game, look = null) {
  const opens = (label, sheet) => button(label, () => openSheet(sheet()), { class: look });
  return [
    opens("Count the cards", counting),
    opens("Add a take that I missed", missedTake),
    opens("Deck size", () => deckSize),
    opens("Players", playersSheet),
    game.phase === "over" &&
      !game.past &&
      button("Reopen the game", () => play("reopen") && closeSheet(), { class: look }),
  ];
}

function form(onsubmit, ...content) {
  return h("form.stack.fix", { onsubmit: (event) => (event.preventDefault(), onsubmit(event.target)) }, content);
}

function numberInput(props) {
  return h("input", {
    type: "number",
    inputmode: "numeric",
    required: true,
    onfocus: ({ target }) => target.select(),
    ...props,
  });
}

function counting() {
  const typed = new Map(); // A score that moves meanwhile must not replace what somebody has typed.
  return ({ game }) => {
    if (!game) return null;
    const field = ({ name, number, score }) =>
      h(
        "label.field.count",
        { key: name, style: playerStyle(name) },
        h("bdi", name),
        h("span.muted", `I counted ${score}`),
        numberInput({
          name: `count ${number}`,
          "aria-label": `${name}’s cards`,
          min: 0,
          max: DECK_LIMITS.max,
          value: typed.get(number) ?? score,
          oninput: ({ target }) => typed.set(number, target.value),
        }),
      );
    const save = ({ elements }) => {
      const counts = game.players.map((_, number) => elements[`count ${number}`]?.valueAsNumber ?? null);
      if (play("recount", { counts })) closeSheet();
    };
    const what = game.alone
      ? "you have paired"
      : game.piles
        ? "each player holds, in hand and pile"
        : "each player holds";
    return {
      title: "Count the cards",
      body: form(
        save,
        h("p.prose.muted", `Type how many cards ${what}. Your count outranks mine.`),
        present(game).map(field),
        h("button.primary", "These are right"),
      ),
    };
  };
}

function missedTake() {
  let [taker, piles] = [null, []];
  const change = (action) => () => (action(), app.redraw());
  return ({ game }) => {
    if (!game) return null;
    const add = (player, valid = true) => play("take", { player, piles, valid }) && closeSheet();
    const players = present(game).filter((player) => player.playing || game.piles);
    const title = "A take that I missed";
    if (!game.piles) {
      const deed = ({ name, number }, words, valid) =>
        button(words, () => add(number, valid), {
          class: valid ? "primary" : "quiet",
          "aria-label": `${name} ${words}`,
        });
      const row = (player) =>
        h(
          "li.row.voice",
          h("bdi", player.name),
          deed(player, `took a ${matchName(game)}`, true),
          deed(player, "took wrong cards", false),
        );
      return { title, body: h("ul.stack", players.map(row)) };
    }
    if (game.alone) taker = 0;
    const who = ({ name, number }) =>
      button(
        h("bdi", name),
        change(() => ([taker, piles] = [number, piles.filter((pile) => pile !== number)])),
        { "aria-label": `${name} won it`, "aria-pressed": taker === number },
      );
    const pile = (number, label) =>
      button(
        [game.table[number] !== "" && face(game.table[number]), h("bdi", label)],
        change(() => (piles = piles.includes(number) ? piles.filter((other) => other !== number) : [...piles, number])),
        {
          class: "pile",
          "aria-label": label,
          "aria-pressed": piles.includes(number),
          disabled: !game.alone && (number === taker || !game.stakes[number]),
        },
      );
    const choices = game.alone
      ? game.table.map((_, number) => pile(number, `Pile ${number + 1}`))
      : players.map(({ name, number }) => pile(number, `${name}’s pile: ${counted(game.stakes[number], "card")}`));
    const ready = taker !== null && (game.alone ? piles.length === 2 : piles.length > 0);
    const cards = piles.reduce((sum, number) => sum + game.stakes[number], 0);
    return {
      title,
      body: [
        !game.alone && [h("p.label", "Who won?"), h(".row", players.map(who))],
        h("p.label", game.alone ? "From which two piles?" : "Which piles did they take?"),
        h(".row", choices),
        button(ready ? `Add it: ${counted(cards, "card")}` : "Add it", () => add(taker), {
          class: "primary",
          disabled: !ready,
        }),
      ],
    };
  };
}

function deckSize({ game }) {
  const save = ({ elements }) => play("deck_size", { size: elements.size.valueAsNumber }) && closeSheet();
  return (
    game && {
      title: "Deck size",
      body: form(
        save,
        h("p.prose.muted", "A guess will do: when my count runs out, I ask whether the deck is empty."),
        h(
          "label.field",
          "Cards in the whole deck",
          numberInput({ name: "size", value: game.deck_size, ...DECK_LIMITS }),
        ),
        h("button.primary", "Change it"),
      ),
    }
  );
}
