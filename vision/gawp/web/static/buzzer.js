// Buzzers. They only say "now": the server decides who was first.

import { h } from "./dom.js";

const RUMBLE_MS = 60;

/** A phone's big button. It fires as the finger lands, not as it lifts. */
export function buzzer(link, { label = "Buzz", disabled = false } = {}) {
  const buzz = () => link.send("buzz") && navigator.vibrate?.(RUMBLE_MS);
  return h(
    "button.buzzer",
    {
      key: "buzzer",
      type: "button",
      disabled,
      "data-repeats": true,
      onpointerdown: () => disabled || buzz(),
      onclick: (event) => event.detail === 0 && buzz(), // a keyboard or a screen reader
    },
    label,
  );
}

/** Keys 1 to 8 buzz for the players that `names()` lists, on any keyboard layout. */
export function buzzKeys(link, names) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches?.("textarea, select, input:not([type=checkbox], [type=radio])");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const player = names()[/^(?:Digit|Numpad)([1-8])$/.exec(event.code)?.[1] - 1];
    if (player) link.send("buzz", { player });
  });
}
