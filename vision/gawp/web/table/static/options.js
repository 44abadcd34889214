// The set-up's optional sheets: house rules, phones and camera help.

import { h } from "../core/dom.js";
import { CAMERA_WARNING, phonesSwitch, qrFigure } from "../core/join.js";
import { app, send } from "./app.js";
import { button, choice } from "./parts.js";
import { cameraDrawing } from "./stage.js";

export function toggle(label, checked, onswitch) {
  return h(
    "label.field.toggle",
    h("input", { type: "checkbox", checked, onchange: ({ target }) => onswitch(target.checked) }),
    label,
  );
}

export function numberField(label, props, onset) {
  const onchange = ({ target }) => {
    if (target.value && target.reportValidity()) onset(target.valueAsNumber);
    else target.value = props.value;
  };
  return h("label.field", label, h("input", { type: "number", onchange, ...props }));
}

export function houseRules({ setup }) {
  const { title } = setup.games.find((game) => game.name === setup.game);
  const changed = setup.house_rules.filter((rule) => rule.value !== rule.default);
  const reset = () => changed.forEach((rule) => send("rule", { name: rule.name, value: rule.default }));
  return {
    title: `House rules: ${title}`,
    body: [
      h(".rules", setup.house_rules.map(houseRule)),
      h(".row", button("Back to the usual rules", reset, { disabled: !changed.length })),
    ],
  };
}

function houseRule({ name, title, type, value, default: usual, labels, min, max, optional }) {
  const set = (to) => send("rule", { name, value: to });
  if (type === "bool") return toggle(title, value, set);
  if (type === "choice")
    return h(
      "label.field",
      title,
      choice(title, Object.entries(labels), value, set),
    );
  const number = { value: value ?? usual, min, max, step: type === "int" ? 1 : 0.5, disabled: value === null };
  return [
    optional && toggle("Give hints unasked", value !== null, (on) => set(on ? usual : null)),
    numberField(title, number, set),
  ];
}

export function phones({ phones: seats }) {
  const seat = ([name, online]) =>
    h(
      "li.row",
      h("bdi", name),
      h("span.muted", online ? "is connected" : "is asleep or away"),
      button("Free the seat", () => send("free_seat", { name }), { class: "quiet" }),
    );
  const invitations = (codes) =>
    h(
      ".invitations",
      h(
        ".stack",
        qrFigure(codes.phone, "Buzzer and photos"),
        h("p.muted", "Each player scans this, on the same Wi-Fi, and taps their name."),
      ),
      codes.camera && h(".stack", qrFigure(codes.camera, "Live camera"), h("p.muted", CAMERA_WARNING)),
    );
  return {
    title: "Phones",
    body: [phonesSwitch(app.link, invitations), h("ul.stack", Object.entries(seats).map(seat))],
  };
}

export function cameraHelp() {
  return {
    title: "Where to put the camera",
    body: [
      cameraDrawing(),
      h("p", "Higher is better. Keep every card and a little of each player’s side in view, and lamps out of it."),
      h(".row", launcherButton(), h("p.muted", "It opens this page next time, with no typing.")),
    ],
  };
}

export function launcherButton() {
  return button("Add a desktop icon", () => send("add_launcher"));
}
