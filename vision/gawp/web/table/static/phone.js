// A player's phone: a buzzer, and a camera for disputes.

import { buzzer } from "../core/buzzer.js";
import { announce, h, render } from "../core/dom.js";
import { stayAwake } from "../core/wake.js";
import { app, on, send, start } from "./app.js";
import { photoButton, seePhotoButton } from "./dispute.js";
import { button, learnLinks, logo, playerStyle } from "./parts.js";
import { closeSheet, drawSheet, openSheet } from "./sheet.js";

on("calls", ({ calls }) => {
  const told = calls.findLast((call) => !call.quiet);
  if (told) announce(told.text);
});

function seats({ names, taken }) {
  const seat = (name) =>
    button(h("bdi", name), () => send("sit", { name }), {
      key: name,
      class: "claim",
      style: playerStyle(name),
      disabled: taken.includes(name),
    });
  return h(
    "section.stack.claims",
    h("h2", "Who are you?"),
    names.length ? names.map(seat) : h("p.muted", "Add the players on the laptop, and they will appear here."),
    names.length > 0 &&
      names.every((name) => taken.includes(name)) &&
      h("p.muted", "Every seat has a phone. On the laptop, add yourself as a player, or free your seat under Phones."),
  );
}

function leaving({ seat }) {
  return (
    seat && {
      title: `Not ${seat}?`,
      body: h(
        ".row",
        button("Keep my seat", closeSheet, { class: "primary" }),
        button("Give up this seat", () => send("stand")),
      ),
    }
  );
}

function status({ game, seat }) {
  if (!game) return "Waiting for the game to start.";
  if (game.phase !== "playing") return game.summary?.text ?? "Paused.";
  if (!game.lock) return game.news ?? "See one? Buzz, then take it.";
  const { name } = game.players[game.lock.player];
  return name === seat ? "You were first. Take it!" : `${name} was first. Hands off!`;
}

function seated(view) {
  const { game, seat } = view;
  const score = (player) => h("li", { style: playerStyle(player.name) }, h("b", player.score), h("bdi", player.name));
  return [
    h("ul.tally", game?.players.filter((player) => player.present).map(score)),
    h(
      "p.news",
      { class: game?.lock && game.players[game.lock.player].name === seat ? "mine" : null, style: playerStyle(seat) },
      status(view),
    ),
    buzzer(app.link, { label: "GAWP!", disabled: game?.phase !== "playing" }),
  ];
}

start((view) => {
  const playing = view.names.includes(view.seat);
  const me =
    playing &&
    button(h("bdi", view.seat), () => openSheet(leaving), {
      class: "me",
      style: playerStyle(view.seat),
      "aria-label": `Not ${view.seat}? Change`,
    });
  render(
    document.getElementById("phone"),
    h("header.row", logo(), me),
    playing ? seated(view) : seats(view),
    h(
      "footer.row",
      photoButton(view.photo ? "New photo" : "Settle it by photo", { capture: "environment" }),
      seePhotoButton(view),
      (!playing || view.game?.phase !== "playing") && learnLinks(),
    ),
  );
  drawSheet(view);
});
stayAwake();
