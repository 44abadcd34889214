// The one dialog, and what it currently holds.

import { h, render } from "../core/dom.js";
import { app } from "./app.js";
import { button } from "./parts.js";

const dialog = document.getElementById("sheet");
let content = null; // {draw, onclose}

dialog.onclose = () => dialog.open || closeSheet();
dialog.onmousedown = ({ clientX: x, clientY: y, target }) => {
  const box = dialog.getBoundingClientRect();
  if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) closeSheet();
};

/** `draw(view)` gives {title, body}, or nothing once there is nothing left to show. */
export function openSheet(draw, { onclose } = {}) {
  content = { draw, onclose };
  render(dialog);
  app.redraw();
}

export function sheetIsOpen() {
  return Boolean(document.querySelector("dialog[open]"));
}

export function closeSheet() {
  const closed = content;
  content = null;
  dialog.close();
  closed?.onclose?.();
}

export function drawSheet(view) {
  const sheet = content?.draw(view);
  if (!sheet) return closeSheet();
  const heading = h(
    "header.row",
    h("h2", { id: "sheet-title" }, sheet.title),
    button("Close", closeSheet, { class: "quiet" }),
  );
  render(dialog, heading, h(".stack", sheet.body));
  if (!dialog.open) dialog.showModal();
  else if (!dialog.contains(document.activeElement)) dialog.querySelector("button").focus();
}
