// Letting phones in, and the QR codes that the host shows them.

import { h } from "./dom.js";

export const CAMERA_WARNING =
  "The phone will warn once that the connection is not private, because the laptop made its own certificate. " +
  "Choose Advanced or Show details, then go on to the site. The picture goes only to this laptop.";

function switchButton(link, look, label, allowed) {
  return h(`button.${look}`, { type: "button", key: label, onclick: () => link.send("allow_phones", { allowed }) }, label);
}

/** After a restart in the middle of an evening with phones: the offer to let them back in. */
export function phonesOffer(link) {
  return (
    link.shutOut.length > 0 &&
    h(
      ".row.phones-offer",
      { key: "phones offer", role: "status" },
      h("p", "Phones are off since Gawp was restarted."),
      switchButton(link, "primary", "Allow phones", true),
      switchButton(link, "quiet", "Play without them", false),
    )
  );
}

/** The button that lets phones in. Once it has been pressed: `invitation(codes)`, and the way back. */
export function phonesSwitch(link, invitation) {
  if (link.codes) return [invitation(link.codes), switchButton(link, "quiet", "Turn phones off", false)];
  return [
    switchButton(link, "primary", "Allow phones", true),
    h("p.muted", "Only phones on this Wi-Fi that scan the code get in. If the laptop asks about its firewall, allow it."),
  ];
}

export function qrFigure(code, caption) {
  const picture = h("img", { src: code.qr, alt: `QR code: ${caption}` });
  return h("figure.qr", h("a", { href: code.url, target: "_blank" }, picture), h("figcaption", caption));
}
