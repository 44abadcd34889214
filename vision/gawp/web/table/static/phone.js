// A player's phone: a buzzer, and a camera for disputes.

import { buzzer } from "../core/buzzer.js";
import { announce, h, render } from "../core/dom.js";
import { stayAwake } from "../core/wake.js";
import { app, on, send, start } from "./app.js";
import { photoButton } from "./dispute.js";
import { button, logo, playerStyle } from "./parts.js";
import { drawSheet } from "./sheet.js";

let news = null; // the last thing that the referee said

on("calls", ({ calls }) => {
  news = calls.findLast((call) => !call.quiet)?.text ?? news;
  if (calls.some((call) => !call.quiet)) announce(news);
  app.redraw();
});
on("view", (view) => view.game || (news = null));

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
  );
}

function status({ game, seat }) {
  if (!game) return "Waiting for the game to start.";
  if (game.phase !== "playing") return game.summary?.text ?? "Paused.";
  if (!game.lock) return news ?? "See one? Buzz, then take it.";
  const { name } = game.players[game.lock.player];
  return name === seat ? "You were first. Take it!" : `${name} was first. Hands off!`;
}

function seated(view) {
  const { game, seat } = view;
  const score = (player) => h("li", { style: playerStyle(player.name) }, h("b", player.score), h("bdi", player.name));
  return [
    h("ul.tally", game?.players.map(score)),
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
    button(h("bdi", view.seat), () => send("stand"), {
      class: "me",
      style: playerStyle(view.seat),
      "aria-label": `Not ${view.seat}? Change`,
    });
  render(
    document.getElementById("phone"),
    h("header.row", logo(), me),
    playing ? seated(view) : seats(view),
    photoButton("Settle it by photo", { capture: "environment" }),
  );
  drawSheet(view);
});
stayAwake();
