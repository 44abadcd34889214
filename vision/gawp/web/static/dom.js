// Building and updating the page. Strings only ever become text nodes, so users' text stays text.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked", "selected"];
const TOAST_MS = 5000;
const NOTICE_MS = 100; // for a screen reader to notice a live region that has just moved

const givenProps = new WeakMap();
const mounted = new WeakSet();

/** h("button.primary", {onclick, disabled}, "Play"). Props are optional; null and false children are dropped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, rest);
}

function build(element, classes, children) {
  const props = children[0]?.constructor === Object ? { ...children.shift() } : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  element.append(...nodes(children));
  setProps(element, props);
  return element;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Touches only what differs from the last props, so what the user has typed or opened is left alone. */
function setProps(element, props) {
  const old = givenProps.get(element) ?? {};
  for (const name of Object.keys({ ...old, ...props })) {
    if (name !== "key" && props[name] !== old[name]) setProp(element, name, props[name], old[name]);
  }
  givenProps.set(element, props);
}

function setProp(element, name, value, old) {
  if (name.startsWith("on")) element[name] = value || null;
  else if (name === "style") {
    for (const key of Object.keys({ ...old, ...value })) element.style.setProperty(key, value?.[key] ?? "");
  } else if (LIVE_PROPERTIES.includes(name)) element[name] = value ?? "";
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/**
 * Makes `parent` hold `children`, by patching what is there: focus, typed text and animations survive.
 * An element whose `key` changes is made anew. One that has been on the page before is used as it is.
 */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const spare = [...parent.childNodes].filter((node) => !wanted.includes(node) && node !== announcer);
  const placed = wanted.map((node) => {
    const index = mounted.has(node) ? -1 : spare.findIndex((old) => alike(old, node));
    return index < 0 ? mount(node) : patch(spare.splice(index, 1)[0], node);
  });
  for (const node of spare) node.remove();
  placed.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function alike(old, node) {
  if (old.nodeName !== node.nodeName) return false;
  if (node instanceof Text) return true;
  return givenProps.has(old) && givenProps.has(node) && givenProps.get(old).key === givenProps.get(node).key;
}

function mount(node) {
  mounted.add(node);
  node.childNodes.forEach(mount);
  return node;
}

function patch(old, node) {
  if (!(node instanceof Text)) {
    render(old, ...node.childNodes);
    setProps(old, givenProps.get(node));
  } else if (old.data !== node.data) old.data = node.data;
  return old;
}

// Live regions must be on the page before they change, or screen readers ignore them.
const announcer = h(".visually-hidden", { "aria-live": "polite" });
const toasts = h(".toasts", { role: "alert", popover: "manual" });
document.body.append(announcer, toasts);

const openDialog = () => [...document.querySelectorAll("dialog[open]")].pop();

/** Says something to screen readers alone. They hear nothing outside an open dialog, so it is said in there. */
export function announce(text) {
  const home = openDialog() ?? document.body;
  if (announcer.parentNode !== home) {
    announcer.replaceChildren();
    home.append(announcer);
  }
  setTimeout(() => announcer.replaceChildren(h("p", text)), NOTICE_MS);
}

/** Shows a short message for a few seconds, or with `lasting` until the returned element is removed. */
export function toast(text, { lasting = false } = {}) {
  for (const old of [...toasts.children]) if (old.textContent === text) old.remove();
  const element = toasts.appendChild(h("p.toast", text));
  if (openDialog()) announce(text);
  // Showing it afresh lifts it above any open dialog.
  toasts.togglePopover?.(false);
  toasts.togglePopover?.(true);
  if (!lasting) setTimeout(() => element.remove(), TOAST_MS);
  return element;
}
