import { buzzer, buzzKeys } from "../core/buzzer.js";
import { h, render } from "../core/dom.js";
import { connect } from "../core/link.js";
import { stayAwake } from "../core/wake.js";

window.link = connect({
  view(view) {
    render(
      document.querySelector("main"),
      view.seat && h("h1", view.seat),
      h("p", `Total ${view.total}. Buzzes: ${view.buzzes}.`),
      h("input", { "aria-label": "Name" }),
      h("button", { onclick: () => link.send("add", { amount: 1 }) }, "Add"),
      buzzer(link),
    );
  },
  picture: (blob) => (window.picture = blob),
});
buzzKeys(link, () => ["Ana", "Ben"]);
stayAwake();
