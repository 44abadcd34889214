// The open questions, as one queue: only the first is on show, and it has the answer keys.

import { now } from "./parts.js";

const FAINT_OFFER_SECONDS = 8; // A nameless shout with no take was most likely a laugh.

/** Returns the questions in the order in which they are asked. */
export function queue(game) {
  const over = game.phase === "over";
  const waiting = game.questions.filter((call) => !call.quiet || (!over && now() - call.t < FAINT_OFFER_SECONDS));
  // What has just been announced comes first. An offer of a penalty comes last, as it can be left unanswered.
  const rank = (call) => (!over && call.id === game.calls.at(-1)?.id ? 0 : call.asks === "penalty" ? 2 : 1);
  return waiting.toSorted((one, other) => rank(one) - rank(other) || one.id - other.id);
}
