// The game in sentences, for prompts and screen readers.

const LIST = new Intl.ListFormat("en-GB");

export const KIND_NAMES = { top: "Top", bottom: "Bottom", individual: "Individual" };
export const listed = (names) => LIST.format(names);

export const deckName = ({ name, cards }) => `Deck: ${name ? `${name}, ` : ""}${cards} cards`;

export function placeName(place, options) {
  if (place >= options.champ) return "Champ";
  if (place <= -options.wrong_way) return "Wrong Way";
  if (place === 0) return "Start";
  return place > 0 ? `space ${place}` : `${-place} behind Start`;
}

export function headline(game) {
  const { call, current } = game;
  if (game.champ) return `${game.champ} is the Champ!`;
  if (call?.disputed) return `Vote: did ${call.disputing[0]} break the rule?`;
  if (call?.rule) return `${call.buzzer} accuses ${listed(call.breakers)}: ${call.rule.text}`;
  if (call) return `${call.buzzer} buzzed!`;
  const prompts = {
    draw: `${current} draws a card.`,
    play: `${current} is choosing a card.`,
    read: `${current} reads out: ${game.unread?.text}`,
  };
  return [game.ruling?.text, prompts[game.step]].filter(Boolean).join(" ");
}
