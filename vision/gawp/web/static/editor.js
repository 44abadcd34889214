// The card editor: a picture with its cards outlined, and each card enlarged beside its label.
// It serves both to teach a deck and to label photos. Its look is in editor.css.

import { announce, h, svg } from "./dom.js";
import { face, INKS, inWords } from "./faces.js";

const RINGS = ["Outer", "Middle", "Inner"];
const BLANK = "???";
const CLOSE_UP = { width: 100, height: 140, margin: 12 };
const NUDGE = 0.04; // of a card's size, for each press of a key
const LEAST_DRAG_PIXELS = 4; // A finger moves this much in a tap.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const centre = (corners) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const moved = (corners, [dx, dy]) => corners.map(([x, y]) => [x + dx, y + dy]);
const sizeOf = ([a, b, c]) => Math.sqrt(distance(a, b) * distance(b, c));
const isWhole = (colours) => Boolean(colours) && !colours.includes("?");

export class CardEditor {
  #picture;
  #redraw;
  #onchange;
  #cards;
  #past = [];
  #chosen;
  #ring = 0; // which the next letter typed is for
  #adding = false;
  #drag = null;

  /**
   * `picture` has the `picture`'s URL, its `width` and `height`, and `cards`: each has `colours`, `corners`
   * and `doubtful`, and keeps any other fields. `onchange` is called after each change to the cards.
   */
  constructor(picture, redraw, onchange = () => {}) {
    [this.#picture, this.#redraw, this.#onchange, this.#cards] = [picture, redraw, onchange, picture.cards];
    this.#chosen = Math.max(
      0,
      this.#cards.findIndex((card) => card.doubtful),
    );
  }

  /** The cards as a sidecar has them. One that lacks a colour has none. */
  labels() {
    return this.#cards.map(({ doubtful: _, ...card }) => ({
      ...card,
      colours: isWhole(card.colours) ? card.colours : null,
      corners: card.corners?.map((corner) => corner.map((value) => Math.round(10 * value) / 10)) ?? null,
    }));
  }

  /** Acts on a key, if it is one of the editor's. */
  press(event) {
    const action = this.#actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  view() {
    const card = this.#cards[this.#chosen];
    return h(
      ".editor",
      h(".stack", this.#photo(), this.#tools(card)),
      h(
        ".close-ups",
        this.#cards.map((each, index) => this.#tile(each, index)),
        this.#cards.length === 0 && h("p.muted", "No cards. Add any that I have missed."),
      ),
    );
  }

  #actionFor({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    const letter = key.toUpperCase();
    if (letter === "Z") return () => this.#undo();
    if (ctrlKey || metaKey || altKey) return null;
    if (letter === "A") return () => this.#add([this.#picture.width / 2, this.#picture.height / 2]);
    if (this.#cards.length === 0) return null;
    if (letter in INKS) return () => this.#paint(this.#ring, letter);
    if (letter === "U") return () => this.#edit({ colours: null, doubtful: false });
    if (key === "Delete" || key === "Backspace") return () => this.#remove();
    if (!(key in ARROWS)) return null;
    const [x, y] = ARROWS[key];
    return () => (shiftKey ? this.#nudge(x, y) : this.#choose(this.#chosen + x + y));
  }

  #choose(index) {
    this.#chosen = (index + this.#cards.length) % this.#cards.length;
    this.#ring = 0;
    announce(`Card ${this.#chosen + 1}: ${inWords(this.#cards[this.#chosen].colours)}`);
    this.#redraw();
    document.querySelector(".close-ups .chosen")?.scrollIntoView({ block: "nearest" });
  }

  #change(cards, before = this.#cards) {
    this.#past.push({ cards: before, chosen: this.#chosen });
    this.#settle(cards);
  }

  #settle(cards) {
    this.#cards = cards;
    this.#chosen = Math.max(0, Math.min(this.#chosen, cards.length - 1));
    this.#redraw();
    this.#onchange();
  }

  #edit(fields) {
    this.#change(this.#cards.with(this.#chosen, { ...this.#cards[this.#chosen], ...fields }));
  }

  #undo() {
    const last = this.#past.pop();
    if (!last) return;
    [this.#chosen, this.#ring] = [last.chosen, 0];
    this.#settle(last.cards);
  }

  #paint(ring, ink) {
    const colours = [...(this.#cards[this.#chosen].colours ?? BLANK)].with(ring, ink).join("");
    this.#ring = (ring + 1) % RINGS.length;
    this.#edit({ colours, doubtful: !isWhole(colours) });
  }

  #remove() {
    this.#ring = 0;
    this.#change(this.#cards.toSpliced(this.#chosen, 1));
  }

  #nudge(x, y) {
    const { corners } = this.#cards[this.#chosen];
    if (corners)
      this.#edit({
        corners: moved(
          corners,
          [x, y].map((way) => way * NUDGE * sizeOf(corners)),
        ),
      });
  }

  /** The new card has the shape of the nearest. */
  #add(point) {
    const half = Math.min(this.#picture.width, this.#picture.height) / 12;
    const plain = [
      [-1, -1.4],
      [1, -1.4],
      [1, 1.4],
      [-1, 1.4],
    ].map((corner) => corner.map((way) => way * half));
    const shapes = this.#cards.map((card) => card.corners).filter(Boolean);
    const [shape = plain] = shapes.sort((a, b) => distance(centre(a), point) - distance(centre(b), point));
    const corners = moved(
      shape,
      centre(shape).map((value, axis) => point[axis] - value),
    );
    [this.#adding, this.#chosen, this.#ring] = [false, this.#cards.length, 0];
    this.#change([...this.#cards, { colours: null, corners, doubtful: true }]);
  }

  #pointAt(event) {
    const toPicture = event.currentTarget.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    return [x, y];
  }

  #grab(event) {
    const { card, corner } = event.target.dataset;
    if (this.#adding) return this.#add(this.#pointAt(event));
    if (card === undefined) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    this.#drag = { corner, from: this.#pointAt(event), screen: [event.clientX, event.clientY], before: this.#cards };
    this.#choose(Number(card));
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    if (this.#cards === drag.before && distance(drag.screen, [event.clientX, event.clientY]) < LEAST_DRAG_PIXELS)
      return;
    const card = drag.before[this.#chosen];
    const shifted = moved(
      card.corners,
      this.#pointAt(event).map((value, axis) => value - drag.from[axis]),
    );
    const corners = drag.corner === undefined ? shifted : card.corners.with(drag.corner, shifted[drag.corner]);
    this.#cards = drag.before.with(this.#chosen, { ...card, corners });
    this.#redraw();
  }

  #drop() {
    const before = this.#drag?.before;
    this.#drag = null;
    if (before && before !== this.#cards) this.#change(this.#cards, before);
  }

  #image() {
    const { picture, width, height } = this.#picture;
    return svg("image", { href: picture, x: -0.5, y: -0.5, width, height, preserveAspectRatio: "none" });
  }

  #photo() {
    const { width, height } = this.#picture;
    const outline = ({ corners, doubtful }, index) => {
      const [x, y] = corners.reduce((lowest, corner) => (corner[1] > lowest[1] ? corner : lowest));
      const size = Math.min(sizeOf(corners) / 4, width / 30);
      const handle = ([cx, cy], corner) =>
        svg("circle", { cx, cy, r: size / 2, "data-card": index, "data-corner": corner });
      return svg(
        "g",
        { key: index, class: index === this.#chosen ? "chosen" : doubtful && "doubtful" },
        svg("polygon", { points: corners.join(" "), "data-card": index }),
        svg("text", { x: (x + 3 * centre(corners)[0]) / 4, y, "font-size": size }, index + 1),
        index === this.#chosen && corners.map(handle),
      );
    };
    return svg(
      "svg.photo",
      {
        viewBox: `0 0 ${width} ${height}`,
        class: this.#adding && "adding",
        role: "img",
        "aria-label": "The picture, with each card outlined",
        onpointerdown: (event) => this.#grab(event),
        onpointermove: (event) => this.#move(event),
        onpointerup: () => this.#drop(),
        onpointercancel: () => this.#drop(),
      },
      this.#image(),
      this.#cards.map((card, index) => card.corners && outline(card, index)),
    );
  }

  /** The card stood upright and enlarged. */
  #closeUp(corners) {
    const { width, height, margin } = CLOSE_UP;
    const lying = distance(corners[0], corners[1]) > distance(corners[1], corners[2]);
    const [a, b, c, d] = lying ? [corners[3], ...corners] : corners;
    const across = [0, 1].map((axis) => (b[axis] - a[axis] + c[axis] - d[axis]) / (2 * width));
    const down = [0, 1].map((axis) => (d[axis] - a[axis] + c[axis] - b[axis]) / (2 * height));
    const upright = new DOMMatrix([...across, ...down, ...centre(corners)]).inverse();
    const [x, y] = [width / 2 + margin, height / 2 + margin];
    return svg(
      "svg.close-up",
      { viewBox: `${-x} ${-y} ${2 * x} ${2 * y}`, "aria-hidden": true },
      upright.is2D && svg("g", { transform: upright.toString() }, this.#image()),
    );
  }

  #tile({ colours, corners, doubtful }, index) {
    return h(
      "button.tile-card",
      {
        class: [index === this.#chosen && "chosen", doubtful && "doubtful"].filter(Boolean).join(" "),
        "aria-label": `Card ${index + 1}: ${inWords(colours)}${doubtful ? ", not sure" : ""}`,
        "aria-current": index === this.#chosen,
        onclick: () => this.#choose(index),
      },
      corners && this.#closeUp(corners),
      face(colours),
      h("span.number", `${index + 1}${doubtful ? " ?" : ""}`),
    );
  }

  #tools(card) {
    const tool = (label, key, onclick, props) =>
      h("button.quiet", { onclick, ...props }, label, key && h("kbd", { "aria-hidden": true }, key));
    const ink = (ring, depth) => (letter) =>
      h(
        "button",
        {
          class: `ink-${letter}`,
          "aria-label": `${ring} ${INKS[letter]}`,
          "aria-pressed": card.colours?.[depth] === letter,
          onclick: () => this.#paint(depth, letter),
        },
        letter,
      );
    const picker = (ring, depth) => [
      h("span.label", { class: depth === this.#ring && "next" }, ring),
      Object.keys(INKS).map(ink(ring, depth)),
    ];
    const toggleAdding = () => {
      this.#adding = !this.#adding;
      this.#redraw();
    };
    return h(
      ".tools",
      card && h(".ink-picker", { role: "group", "aria-label": `Card ${this.#chosen + 1}` }, RINGS.map(picker)),
      h(
        ".stack",
        h(
          ".row",
          tool(this.#adding ? "Tap where it lies" : "Add a card", "A", toggleAdding, { "aria-pressed": this.#adding }),
          tool("Remove", "Del", () => this.#remove(), { disabled: !card }),
          tool("Can’t be seen", "U", () => this.#edit({ colours: null, doubtful: false }), { disabled: !card }),
          tool("Remove all", null, () => this.#change([]), { disabled: !card }),
          tool("Undo", "Z", () => this.#undo(), { disabled: this.#past.length === 0, "data-repeats": true }),
        ),
        h(
          "p.muted",
          "Tap a card that is wrong, then its colours. Drag an outline or a corner to move it. ",
          h("span.keys", "Arrows choose a card, and with Shift move it. Type R, Y and B, outer to inner."),
        ),
      ),
    );
  }
}
