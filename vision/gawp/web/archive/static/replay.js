// The seconds round a call: slow motion and single frames, with the cards and hands marked.

import { h, render, svg } from "../core/dom.js";
import { STYLE, address, ask, button, request } from "./asking.js";

const SPEEDS = [
  [1, "1×", "Full speed"],
  [0.5, "½", "Half speed"],
  [0.25, "¼", "Quarter speed"],
];
const FIRST_SPEED = 0.5;
const INTO_FRAME_SECONDS = 0.005; // a seek to a frame's very start may land on the one before
const RETRY_MS = 2000; // while Gawp is being restarted
const TAKEN_SCALE = 1.18; // the mark stands clear of the card

/** The player for one move of a game. It keeps its place for as long as the page draws it. */
export function replay(game, move) {
  return h("gawp-replay", { key: `${game} ${move}`, game, move });
}

class Replay extends HTMLElement {
  #video = h("video", { playsinline: true, "aria-hidden": true, onclick: () => this.#toggle() });
  #body = h(".replay");
  #state = { message: "Fetching the replay…", frame: 0, marked: true };
  #loading = null;

  connectedCallback() {
    if (this.shadowRoot) return;
    const styles = [address("../core/theme.css"), STYLE].map((href) => h("link", { rel: "stylesheet", href }));
    this.attachShadow({ mode: "open" }).append(...styles, this.#body);
    this.#video.muted = true;
    this.#video.onplay = this.#video.onpause = () => this.#follow();
    this.#video.onerror = () => this.#set({ frames: null, message: "This browser cannot play the replay." });
    this.#body.onkeydown = (event) => this.#press(event);
    this.#set({});
    this.#loading = new AbortController();
    this.#keepLoading(this.#loading.signal);
  }

  #keepLoading(signal) {
    this.#load(signal).catch(({ message, cause }) => {
      this.#set({ message });
      if (cause && !signal.aborted) setTimeout(() => this.#keepLoading(signal), RETRY_MS);
    });
  }

  disconnectedCallback() {
    // The page may only be moving it.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#loading.abort();
      URL.revokeObjectURL(this.#video.src);
    });
  }

  async #load(signal) {
    const path = `replays/${this.getAttribute("game")}/${this.getAttribute("move")}`;
    const found = await ask(path, { signal });
    if (!found.frames) return this.#set({ stills: found.stills, message: "There are no pictures of this." });
    this.#video.src = URL.createObjectURL(await (await request(`${path}/clip`, { signal })).blob());
    this.#video.defaultPlaybackRate = this.#video.playbackRate = FIRST_SPEED;
    this.#set(found);
    this.#play(true);
  }

  #set(changes) {
    Object.assign(this.#state, changes);
    render(this.#body, this.#draw());
  }

  #timeOf(index) {
    const { frames } = this.#state;
    return frames[index].t - frames[0].t;
  }

  #seek(index) {
    const frame = Math.max(0, Math.min(index, this.#state.frames.length - 1));
    this.#video.currentTime = this.#timeOf(frame) + INTO_FRAME_SECONDS;
    this.#set({ frame });
  }

  #step(index) {
    this.#video.pause();
    this.#seek(index);
  }

  #play(afresh = this.#state.frame >= this.#state.frames.length - 1) {
    const { frames, start } = this.#state;
    if (afresh) this.#seek(frames.findLastIndex(({ t }) => t <= start));
    this.#video.play().catch(() => {}); // A pause may overtake it.
  }

  #toggle() {
    if (this.#video.paused) this.#play();
    else this.#step(this.#state.frame);
  }

  /** Keeps the marks with the picture while it plays. */
  #follow() {
    const { frames } = this.#state;
    if (!frames) return;
    const frame = Math.max(0, frames.findLastIndex((_, index) => this.#timeOf(index) <= this.#video.currentTime));
    const playing = !this.#video.paused;
    if (frame !== this.#state.frame || playing !== this.#state.playing) this.#set({ frame, playing });
    cancelAnimationFrame(this.#state.tick);
    if (playing) this.#state.tick = requestAnimationFrame(() => this.#follow());
  }

  #press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !this.#state.frames) return;
    event.preventDefault();
    event.stopPropagation();
    this.#step(this.#state.frame + step);
  }

  #draw() {
    const { frames, stills, message, frame, marked, playing, take, called } = this.#state;
    if (stills) return h(".stills", Object.entries(stills).map(still));
    if (!frames) return h("p.muted", { role: "status" }, message);
    const now = frames[frame];
    const speed = ([rate, sign, label]) => {
      const choose = () => {
        this.#video.playbackRate = rate;
        this.#play();
        this.#set({});
      };
      return button(sign, choose, { "aria-label": label, "aria-pressed": this.#video.playbackRate === rate });
    };
    const offset = now.t - called;
    const when = offset ? `${Math.abs(offset).toFixed(2)} s ${offset < 0 ? "before" : "after"} the call` : "The call";
    return [
      h(".screen", { style: { "--aspect": now.width / now.height } }, this.#video, marked && marks(now, take)),
      h(
        ".row.scrubber",
        h("input", {
          type: "range",
          max: frames.length - 1,
          value: frame,
          "aria-label": "Frame",
          oninput: ({ target }) => this.#step(Number(target.value)),
        }),
        h("span.muted.when", when),
      ),
      h(
        ".row",
        button(playing ? "Pause" : "Play", () => this.#toggle(), { class: "toggle" }),
        button("‹", () => this.#step(this.#state.frame - 1), { "aria-label": "Previous frame" }),
        button("›", () => this.#step(this.#state.frame + 1), { "aria-label": "Next frame" }),
        h(".row.speeds", SPEEDS.map(speed)),
        button("Marks", () => this.#set({ marked: !marked }), { "aria-pressed": marked }),
      ),
    ];
  }
}

function marks({ width, height, cards, hands }, take) {
  const unit = Math.max(width, height) / 100;
  const card = ({ colours, outline, covered }) =>
    !covered &&
    svg(
      "g.card",
      { class: colours ? null : "unread" },
      svg("polygon", { points: outline.join(" ") }),
      svg("text", { x: middle(outline)[0], y: Math.min(...outline.map(([, y]) => y)) + 0.5 * unit }, colours ?? "?"),
    );
  const place = (outline) => {
    const centre = middle(outline);
    const points = outline.map((corner) => corner.map((value, axis) => centre[axis] + (value - centre[axis]) * TAKEN_SCALE));
    return svg("polygon.taken", { points: points.join(" ") });
  };
  const hand = ({ x, y, direction, player }) =>
    svg(
      "g.hand",
      { transform: `translate(${x} ${y})` },
      svg("circle", { r: 2 * unit }),
      svg("line", { y1: -2 * unit, y2: -7 * unit, transform: `rotate(${direction})` }),
      svg("text", { y: 4.6 * unit }, player),
    );
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The replay", style: { "--unit": `${unit}px` } },
    svg("g", cards.map(card)),
    svg("g", take?.places.map(place)),
    svg("g", hands.map(hand)),
  );
}

function middle(outline) {
  return [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
}

/** Takes that were saved before there were replays have a picture from either side. */
function still([moment, path]) {
  const image = h("img", { src: address(path), alt: `The table ${moment} the take` });
  return h("figure", h("a", { href: address(path), target: "_blank" }, image), h("figcaption.label", moment));
}

customElements.define("gawp-replay", Replay);
