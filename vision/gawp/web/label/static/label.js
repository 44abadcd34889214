// Goes through a folder of photos, the least certain first. Every change is saved to the sidecar at once.

import { h, render, toast } from "../core/dom.js";
import { CardEditor } from "../core/editor.js";
import { connect } from "../core/link.js";

const ENOUGH_TO_BEGIN = 200; // photos read, among which the least certain is worth starting on

let folder = null; // the server's view
let photo = null; // the one on show, with its `number` and `editor`
let score = null; // lines of text, once no photo is left to check
let visited = []; // numbers, in the order shown
let work = Promise.resolve();
let moving = false;
let reviewing = false; // the checked photos too

const link = connect({
  view(view) {
    folder = view;
    if (!photo && !score && view.read >= Math.min(view.photos, ENOUGH_TO_BEGIN)) move(begin);
    draw();
  },
});

async function get(path) {
  const response = await fetch(path).catch(() => {
    throw new Error("Gawp does not answer. Is it still running in the terminal?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Requests go one at a time, since each save needs the stamp that the last one gave. */
function inTurn(request) {
  work = work
    .then(request)
    .catch((error) => toast(error.message))
    .finally(draw);
  return work;
}

/** Leaves this photo. A second press meanwhile would be about a photo that nobody has seen yet. */
async function move(request) {
  if (moving) return;
  moving = true;
  await inTurn(request);
  moving = false;
}

async function show(number) {
  const draft = await get(`photos/${number}`);
  const shown = { ...draft, number };
  const onchange = () => inTurn(() => save(shown, shown.checked));
  shown.editor = new CardEditor({ ...draft, picture: `photos/${number}/picture` }, draw, onchange);
  [photo, score] = [shown, null];
  if (!visited.includes(number)) visited.push(number);
  history.replaceState(null, "", `#${number}`);
}

async function save(shown, checked) {
  const labels = { photo: shown.number, cards: shown.editor.labels(), checked, stamp: shown.stamp };
  try {
    ({ stamp: shown.stamp } = await link.upload("labels", JSON.stringify(labels)));
  } catch (error) {
    const stored = await get(`photos/${shown.number}`).catch(() => shown);
    if (stored.stamp !== shown.stamp) await show(shown.number);
    throw error;
  }
  shown.checked = checked;
}

/** After a reload, the photo that was on show. */
function begin() {
  const number = /^#(\d+)$/.exec(location.hash)?.[1];
  return number ? show(Number(number)).catch(next) : next();
}

async function next() {
  const ahead = photo && visited[visited.indexOf(photo.number) + 1];
  if (ahead !== undefined && ahead !== null) return show(ahead);
  const fresh = (await get("queue")).filter(({ number }) => !visited.includes(number));
  // Checked photos come last, and only to somebody who is looking through them.
  if (fresh.length && (!fresh[0].checked || reviewing)) return show(fresh[0].number);
  if (folder.read < folder.photos) {
    photo = null; // The next view tries again.
  } else {
    [photo, score] = [null, await get("score")];
  }
  history.replaceState(null, "", location.pathname);
}

function again(withChecked) {
  [visited, reviewing] = [[], withChecked];
  return next();
}

const previous = () => (photo ? visited[visited.indexOf(photo.number) - 1] : visited.at(-1));

const ACTIONS = {
  Enter: () => photo && move(() => save(photo, true).then(next)),
  PageDown: () => photo && move(next),
  PageUp: () => previous() !== undefined && move(() => show(previous())),
};

// A button that was tapped gives up the focus, or Enter would press it again.
document.addEventListener("click", (event) => event.detail > 0 && document.activeElement.blur());

document.addEventListener("keydown", (event) => {
  const onButton = event.key === "Enter" && event.target.matches("button, summary");
  if (ACTIONS[event.key] && !onButton) {
    event.preventDefault();
    if (!event.repeat) ACTIONS[event.key]();
  } else photo?.editor.press(event);
});

function button(label, key, props = {}) {
  const name = { PageDown: "PgDn", PageUp: "PgUp" }[key] ?? key;
  return h("button", { onclick: ACTIONS[key], ...props }, label, h("kbd", { "aria-hidden": true }, name));
}

function checking() {
  return [
    h(
      "header.row",
      h("h1", h("bdi", photo.name)),
      h("span.state", { class: photo.checked && "checked" }, photo.checked ? "Checked" : "Not checked"),
      h("p.progress.muted", { role: "status" }, `${folder.checked} of ${folder.photos} checked`),
      button("Back", "PageUp", { disabled: previous() === undefined }),
      button("Skip", "PageDown"),
      button("All correct", "Enter", { class: "primary" }),
    ),
    photo.editor.view(),
    photo.warnings.map((warning) => h("p.muted", warning)),
  ];
}

function ending() {
  const left = folder.photos - folder.checked;
  return h(
    ".ending.panel.stack",
    h("h1", left ? `${left} of ${folder.photos} still to check` : "Every photo is checked"),
    folder.checked > 0 && [h("h2", "How I read the checked ones"), score.map((line) => h("p", line))],
    h("p.muted", "The labels are saved beside the photos. Press Ctrl-C in the terminal to finish."),
    h(
      ".row",
      button("Back", "PageUp", { disabled: previous() === undefined }),
      left > 0 && h("button.primary", { onclick: () => move(() => again(false)) }, "Check the rest"),
      folder.checked > 0 && h("button", { onclick: () => move(() => again(true)) }, "Look through them all"),
    ),
  );
}

function draw() {
  if (!folder) return;
  const reading = h("p.ending", { role: "status" }, `Reading photo ${folder.read + 1} of ${folder.photos}…`);
  const faults = h(
    "details.faults.muted",
    h("summary", `${folder.faults.length} cannot be labelled`),
    folder.faults.map((fault) => h("p", fault)),
  );
  const body = photo ? checking() : score ? ending() : reading;
  render(document.getElementById("page"), body, folder.faults.length > 0 && faults);
}
