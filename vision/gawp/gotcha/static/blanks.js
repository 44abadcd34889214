// The six blank cards.

import { h } from "../core/dom.js";
import { dialog, form, redraw, send } from "./app.js";
import { KIND_NAMES } from "./words.js";

// By slot, what is being typed: {text, was, sent}. It is the writer's own until it has been saved.
const drafts = new Map();

export function blanksDialog(view) {
  const help =
    "Finish the sentence “Everyone in socks…” with something that the table can see or hear. " +
    "A card is shuffled in at once, and kept for every later game.";
  return dialog(
    "blanks",
    "Write your own cards",
    h("p.muted", help),
    view.blanks.map((blank, slot) => line(view, blank, slot)),
  );
}

const tidy = (text) => text.normalize().trim().replace(/\s+/g, " ");

function line(view, { kind, text }, slot) {
  const landed = (sent) => (sent ? view.blanks.some((each) => each.kind === kind && each.text === sent) : sent === text);
  if (landed(drafts.get(slot)?.sent)) drafts.delete(slot);
  const draft = drafts.get(slot);
  const label = `${KIND_NAMES[kind]} ${(slot % 3) + 1}`;
  const locked = Boolean(text) && !view.is_host && !draft;
  const overtaken = draft && draft.was !== text;
  const save = () => {
    if (!draft) return;
    draft.sent = tidy(draft.text);
    send("write_blank", { slot, text: draft.sent || null, was: draft.was });
    redraw();
  };
  const input = h("input", {
    name: "text",
    value: draft?.text ?? text,
    readonly: locked,
    maxlength: view.limits.text,
    placeholder: "must…",
    oninput: ({ target }) => {
      drafts.set(slot, { text: target.value, was: draft?.was ?? text });
      redraw();
    },
  });
  const note = overtaken && h("small.muted", `Somebody has just written “${text}” here. Yours will go on a spare card.`);
  return form(
    `.blank.${kind}`,
    save,
    h("label", h("span.label", label), input, note),
    !locked && h("button", { "aria-label": `Save ${label}` }, text && !overtaken ? "Change" : "Save"),
  );
}
