// The QR codes that the host shows to phones.

import { h } from "./dom.js";

export const CAMERA_WARNING =
  "The phone will warn once that the connection is not private, because the laptop made its own certificate. " +
  "Choose Advanced or Show details, then go on to the site. The picture goes only to this laptop.";

/** Resolves to {phone, camera}, each {url, qr}, or to null if the game was started without --lan. */
export async function joinCodes() {
  return (await fetch("codes")).json();
}

export function qrFigure(code, caption) {
  const picture = h("img", { src: code.qr, alt: `QR code: ${caption}` });
  return h("figure.qr", h("a", { href: code.url, target: "_blank" }, picture), h("figcaption", caption));
}
