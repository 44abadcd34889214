// A round of practice: some tables, each with one match to find, against the clock. It draws nothing.

import { app, ask, memory, remember } from "./app.js";

export const TABLES = 6;
export const PENALTY_SECONDS = 5; // for a wrong try or a hint
const SLOW_SECONDS_PER_CARD = 2.5; // A match that takes longer would have gone to somebody else.
const FINDS_OWED = 2; // A missed pattern comes back until it has been found cleanly this often.

export class Round {
  puzzle = null;
  picked = [];
  hints = 0;
  verdict = null; // on the last try at this table
  returning = false; // This table's pattern was missed before.
  found = []; // for each table done, whether it was clean
  record = false;
  #banked = 0; // seconds, but for those since #since
  #since = null;
  #dealtAt = 0;
  #slipped = false;
  #waiting = false;

  constructor(size, count) {
    Object.assign(this, { size, count, kind: `${size} in ${count}` });
  }

  get seconds() {
    return this.#banked + (this.#since === null ? 0 : (performance.now() - this.#since) / 1000);
  }

  get solved() {
    return Boolean(this.verdict?.right);
  }

  get over() {
    return this.found.length === TABLES;
  }

  /** The clock runs only while there is something to look for, and somebody to look. */
  watch(looking) {
    this.#banked = this.seconds;
    this.#since = looking && this.puzzle && !this.solved ? performance.now() : null;
  }

  async deal() {
    const missed = Object.keys(memory.missed);
    const puzzle = await this.#ask("deal", { size: this.size, count: this.count, missed, last: this.puzzle?.pattern ?? "" });
    if (puzzle) {
      Object.assign(this, { puzzle, picked: [], hints: 0, verdict: null, returning: missed.includes(puzzle.pattern) });
      [this.#dealtAt, this.#slipped] = [this.seconds, false];
    }
    app.redraw();
  }

  /** Resolves to the verdict, if this card completes a try. */
  async pick(index) {
    if (this.#waiting || this.solved) return null;
    this.picked = this.picked.includes(index) ? this.picked.filter((each) => each !== index) : [...this.picked, index];
    app.redraw();
    if (this.picked.length < this.size) return null;
    const verdict = await this.#ask("judge", { cards: this.picked.map((each) => this.puzzle.cards[each]) });
    this.verdict = verdict;
    if (verdict?.right) this.#find();
    else this.picked = [];
    if (verdict && !verdict.right) this.#slip();
    app.redraw();
    return verdict;
  }

  /** First the pattern, then one card after another. */
  hint() {
    if (this.#waiting || this.solved || this.hints > this.size) return;
    Object.assign(this, { hints: this.hints + 1, verdict: null, picked: [] });
    this.#slip();
  }

  async #ask(path, query) {
    if (this.#waiting) return null;
    this.#waiting = true;
    const answer = await ask(path, query);
    this.#waiting = false;
    return answer;
  }

  #slip() {
    this.#banked += PENALTY_SECONDS;
    this.#slipped = true;
    this.#owe(FINDS_OWED);
  }

  #find() {
    this.watch(false);
    this.found.push(!this.#slipped);
    const missed = this.#slipped || this.seconds - this.#dealtAt > SLOW_SECONDS_PER_CARD * this.count;
    this.#owe(missed ? FINDS_OWED : (memory.missed[this.puzzle.pattern] ?? 0) - 1);
    this.record = this.over && this.seconds < (memory.best[this.kind] ?? Infinity);
    if (this.record) remember({ best: { ...memory.best, [this.kind]: this.seconds } });
  }

  #owe(finds) {
    const owed = Object.entries({ ...memory.missed, [this.puzzle.pattern]: finds });
    remember({ missed: Object.fromEntries(owed.filter(([, left]) => left > 0)) });
  }
}
