// The six blank cards.

import { h, toast } from "../core/dom.js";
import { dialog, form, send } from "./app.js";
import { KIND_NAMES } from "./words.js";

export function blanksDialog(view) {
  const help =
    "Finish the sentence “Everyone in socks…” with something that the table can see or hear. " +
    "A new card is shuffled in at once, and kept for every later game.";
  return dialog(
    "blanks",
    "Write your own cards",
    h("p.muted", help),
    view.blanks.map((blank, slot) => line(view, blank, slot)),
  );
}

function line(view, { kind, text }, slot) {
  const label = `${KIND_NAMES[kind]} ${(slot % 3) + 1}`;
  const locked = Boolean(text) && !view.is_host;
  const save = (fields) => {
    const written = fields.text.trim();
    if (written === text || !send("write_blank", { slot, text: written || null })) return;
    if (text && view.game) toast("The change counts from the next game.");
  };
  const input = h("input", {
    name: "text",
    value: text,
    readonly: locked,
    maxlength: view.limits.text,
    placeholder: "must…",
  });
  const field = h("label", h("span.label", label), input);
  return form(
    `.blank.${kind}`,
    save,
    field,
    !locked && h("button", { "aria-label": `Save ${label}` }, text ? "Change" : "Save"),
  );
}
