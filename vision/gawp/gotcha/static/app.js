// What both pages share: the link, the newest view, and the choices that are half made on this screen.

import { announce, h, render } from "../core/dom.js";
import { connect } from "../core/link.js";
import { stayAwake } from "../core/wake.js";
import { headline } from "./words.js";

export const app = { link: null, view: null, choice: {} };
let page;

/** Draws `drawPage(view)` on every change, and calls `onMoment(view, earlier)` when the game moves on. */
export function start(drawPage, onMoment) {
  page = drawPage;
  app.link = connect({
    view(view) {
      const earlier = app.view;
      const moved = !earlier || moment(view) !== moment(earlier);
      app.view = view;
      if (moved) app.choice = {};
      redraw();
      if (moved && view.game) {
        announce(headline(view.game));
        onMoment(view, earlier);
      }
    },
  });
  stayAwake();
}

/** Changes whenever half-made choices stop making sense. */
function moment({ game }) {
  const call = game?.call;
  return JSON.stringify([game?.turn, game?.step, call?.buzzer, call?.rule?.id, call?.disputing[0], game?.champ]);
}

/** When the focused control goes, focus moves to the prompt, and not to a button that a stray key would press. */
export function redraw() {
  const focused = document.activeElement;
  render(document.querySelector("#page"), page(app.view));
  if (!focused.isConnected)
    document.querySelector("dialog[open] h2, .stage h2")?.focus({ preventScroll: true });
}

export function choose(choice) {
  app.choice = { ...app.choice, ...choice };
  redraw();
}

export const send = (type, fields) => app.link.send(type, fields);
export const move = (type, player, fields) => send("move", { move: { type, player, ...fields } });
export const hasPhone = (name) =>
  app.view.players.some((player) => player.name === name && player.phone !== null);

/** Whether this screen is where a player's turn is taken. */
export const playsHere = (name) => (app.view.is_host ? !hasPhone(name) : app.view.me === name);

/** The laptop can answer for anyone, so that a flat battery never stops the game. */
export const speaksFor = (name) => app.view.is_host || app.view.me === name;

export function button(look, label, onclick, props = {}) {
  return h(
    `button${look}`,
    { type: "button", key: typeof label === "string" ? label : null, onclick, ...props },
    label,
  );
}

/** A form whose fields are handed to `submit` by name. */
export function form(look, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h(`form${look}`, { onsubmit, autocomplete: "off" }, children);
}

export function dialog(id, title, ...children) {
  const close = button(".quiet", "Close", () => document.getElementById(id).close());
  const heading = h("h2", { id: `${id}-title`, tabindex: -1 }, title);
  const props = { id, key: id, "aria-labelledby": `${id}-title` };
  return h("dialog", props, h(".stack", h(".row.spread", heading, close), children));
}

export const opener = (id, label) => button(".quiet", label, () => document.getElementById(id).showModal());
