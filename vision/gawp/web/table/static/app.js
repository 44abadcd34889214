// What the parts of a page share: the server's view, the link to it, and the way to redraw.

import { connect } from "../core/link.js";

const PREFERENCES = "gawpPreferences";

export const app = { view: null, link: null, redraw: () => {} };

const listeners = new Map();

/** Hears "view", "picture", or the server's messages of a type. */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

function emit(type, ...values) {
  for (const listener of listeners.get(type) ?? []) listener(...values);
}

/** `draw` gets the view, and the one before it if that is all that has changed. */
export function start(draw) {
  app.redraw = () => app.view && draw(app.view);
  app.link = connect({
    view(view) {
      const before = app.view;
      app.view = view;
      emit("view", view, before);
      draw(view, before);
    },
    picture: (blob) => emit("picture", blob),
    message: (message) => emit(message.type, message),
  });
}

export function send(type, fields) {
  return app.link.send(type, fields);
}

/** Plays a move of the game. The server gives it its time. */
export function play(kind, fields = {}) {
  // A pause is wanted whatever has just happened, and a second one does nothing.
  return send("move", { move: { kind, ...fields }, ...(kind === "pause" && { seen: undefined }) });
}

/** Choices that belong to this browser and not to the game. */
export const preferences = { camera: "", microphone: false, voice: "verdicts", ...stored() };

export function prefer(change) {
  Object.assign(preferences, change);
  try {
    localStorage[PREFERENCES] = JSON.stringify(preferences);
  } catch {} // Storage is blocked: the choice lasts as long as this page.
  app.redraw();
}

function stored() {
  try {
    return JSON.parse(localStorage[PREFERENCES]);
  } catch {
    return {};
  }
}
