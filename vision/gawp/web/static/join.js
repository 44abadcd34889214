// Letting phones in, and the QR codes that the host shows them.

import { h } from "./dom.js";

export const CAMERA_WARNING =
  "The phone will warn once that the connection is not private, because the laptop made its own certificate. " +
  "Choose Advanced or Show details, then go on to the site. The picture goes only to this laptop.";

/** The button that lets phones in. Once it has been pressed: `invitation(codes)`, and the way back. */
export function phonesSwitch(link, invitation) {
  const button = (look, label, allowed) =>
    h(`button.${look}`, { type: "button", key: label, onclick: () => link.send("allow_phones", { allowed }) }, label);
  if (link.codes) return [invitation(link.codes), button("quiet", "Turn phones off", false)];
  return [
    button("primary", "Allow phones", true),
    h("p.muted", "Only phones on this Wi-Fi that scan the code get in. If the laptop asks about its firewall, allow it."),
  ];
}

export function qrFigure(code, caption) {
  const picture = h("img", { src: code.qr, alt: `QR code: ${caption}` });
  return h("figure.qr", h("a", { href: code.url, target: "_blank" }, picture), h("figcaption", caption));
}
