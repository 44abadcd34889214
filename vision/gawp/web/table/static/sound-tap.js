// Runs on the audio thread, and hands the microphone's samples to the page as 16-bit pieces.

const PIECE_SAMPLES = 2048; // about 43 ms: prompt, without a flood of messages

registerProcessor(
  "sound-tap",
  class extends AudioWorkletProcessor {
    #piece = new Int16Array(PIECE_SAMPLES);
    #filled = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.#piece[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.#filled === PIECE_SAMPLES) {
          this.port.postMessage(this.#piece);
          this.#filled = 0;
        }
      }
      return true;
    }
  },
);
