// The page's link to the server. It comes back by itself after sleep, lost Wi-Fi or a restart.

import { toast } from "./dom.js";
import "./taps.js";

const RETRY_MS = [100, 400, 1000, 2000];
// A socket can die without saying so. One that has been silent for a whole beat after a ping is given up.
const HEARTBEAT_MS = 4000;
const ON_PHONE = location.pathname.startsWith("/join/");
const PHONES_OFF = " If Gawp was restarted, tap Allow phones on the laptop.";
const OFFLINE = `Reconnecting to the game…${ON_PHONE ? PHONES_OFF : ""}`;
const UNINVITED = "This link does not work now. Tap Allow phones on the laptop, or scan its QR code again.";

/** The secret by which the server knows this device, and gives it its seat back. */
function deviceSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    return (localStorage.gawpDevice ??= fresh);
  } catch {
    return fresh; // Storage is blocked: the seat lasts as long as this page.
  }
}

class Link {
  codes = null; // on the laptop while phones are allowed: {phone, camera}, each {url, qr} or null
  shutOut = []; // on the laptop: the players whose phones a restart has shut out
  #handlers;
  #device = deviceSecret();
  #socket;
  #failures = 0;
  #heard = true;
  #banner = null;
  #posting = false;
  #seen = {}; // for each type of request, the server's stamp of the state that is on show

  constructor(handlers) {
    this.#handlers = handlers;
    this.#open();
    setInterval(() => this.#beat(), HEARTBEAT_MS);
    document.addEventListener("visibilitychange", () => document.hidden || this.#ping());
  }

  get online() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Nothing is queued while offline: a buzz delivered a minute late would be a false one. */
  send(type, fields = {}) {
    if (this.online) this.#socket.send(JSON.stringify({ seen: this.#seen[type], ...fields, type }));
    else toast("Not connected. Try again in a moment.");
    return this.online;
  }

  /** Posts bytes, and resolves to the server's answer. */
  async upload(kind, body) {
    const response = await fetch(this.#url(`upload/${kind}`), { method: "POST", body }).catch(() => {
      throw new Error("The upload did not get through. It may be too large, or the laptop out of reach.");
    });
    const answer = await response.json().catch(() => ({ error: UNINVITED }));
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** Sends live data, or returns false and drops it if the link is behind. With no socket it is posted. */
  stream(kind, data) {
    if (this.online) {
      if (this.#socket.bufferedAmount > Math.max(data.size ?? data.byteLength, 256_000)) return false;
      this.#socket.send(new Blob([`${kind}\n`, data]));
    } else {
      if (this.#posting) return false;
      this.#posting = true;
      this.upload(kind, data)
        .then(
          () => this.#showTrouble(null),
          () => this.#showTrouble(OFFLINE),
        )
        .finally(() => (this.#posting = false));
    }
    return true;
  }

  #url(path) {
    return new URL(`${path}?device=${this.#device}`, location.href).href;
  }

  #open() {
    this.#heard = true;
    this.#socket = new WebSocket(this.#url("socket").replace("http", "ws"));
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#retry();
  }

  #receive(data) {
    this.#heard = true;
    this.#failures = 0;
    this.#showTrouble(null);
    if (data instanceof Blob) return this.#handlers.picture?.(data);
    const message = JSON.parse(data);
    if (message.type === "view") {
      this.#seen = message.seen;
      this.codes = message.codes;
      this.shutOut = message.shut_out;
      this.#handlers.view?.(message.view);
    } else if (message.type === "error" || message.type === "notice") toast(message.message);
    else if (message.type !== "pong") this.#handlers.message?.(message);
  }

  #ping() {
    if (this.online) this.send("ping");
  }

  #beat() {
    if (!this.#socket) return;
    if (!this.#heard) return this.#retry();
    this.#heard = false;
    this.#ping();
  }

  async #retry() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    setTimeout(() => this.#open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (!this.online && !this.#posting && !(page?.ok && this.#handlers.socketOptional)) {
      this.#showTrouble(page?.status === 403 ? UNINVITED : OFFLINE);
    }
  }

  #showTrouble(text) {
    if ((this.#banner?.textContent ?? null) === text) return;
    this.#banner?.remove();
    this.#banner = text && toast(text, { lasting: true });
  }
}

/** `handlers` may have view(view), message(message), picture(blob), and socketOptional for a page that only streams. */
export function connect(handlers = {}) {
  return new Link(handlers);
}
