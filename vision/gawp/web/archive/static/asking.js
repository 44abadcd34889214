// Requests to the archive, and the dialogs in which its answers are shown.

import { h, render } from "../core/dom.js";

export const STYLE = new URL("archive.css", import.meta.url);
document.head.append(h("link", { rel: "stylesheet", href: STYLE }));

export const address = (path) => new URL(path, import.meta.url);

/** The response, or an error whose message is for people. That has a `cause` if Gawp did not answer at all. */
export async function request(path, options) {
  const response = await fetch(address(path), options).catch((cause) => {
    throw new Error("Gawp does not answer. Is it still running?", { cause });
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => null))?.error ?? "That went wrong. The terminal has the details.");
}

export const ask = async (path, options) => (await request(path, options)).json();

export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);

/** A dialog of its own, which can lie over the page's. `draw()` gives {title, body}. */
export function dialog(name, draw) {
  const element = h("dialog.archive", { id: name, "aria-labelledby": `${name}-title` });
  // No key buzzes from in here.
  element.onkeydown = (event) => event.stopPropagation();
  element.onclose = () => element.open || render(element); // which stops any video in it
  const close = () => element.close();
  const redraw = (opening = false) => {
    if (!opening && !element.open) return;
    const { title, body } = draw();
    const heading = h("header.row", h("h2", { id: `${name}-title` }, title), button("Close", close, { class: "quiet" }));
    render(element, heading, h(".stack", body));
  };
  const open = () => {
    if (!element.isConnected) document.body.append(element);
    redraw(true);
    if (!element.open) element.showModal();
  };
  return { open, close, redraw, isOpen: () => element.open };
}
