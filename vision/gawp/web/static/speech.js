// The page's voice and beeps.

// Browsers sometimes never report the end of an utterance. No voice is slower than this.
const SLOWEST_MS_PER_CHARACTER = 150;
const START_MS = 2000;

let audio;
window.speechSynthesis?.getVoices(); // The first call starts loading them.

// Apple's joke and robot voices, which Safari lists first.
const NOVELTY = /^com\.apple\.(eloquence|speech\.synthesis\.voice\.(?!.*(alex|samantha|daniel|karen|moira|tessa)))/i;

/** Only a voice on this device: the others send the words, players' names and all, to a company's server. */
function localVoice() {
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  const chosen = voices.filter((voice) => voice.default); // Safari marks every voice so.
  const wishes = [
    (voice) => voice.lang.startsWith("en"),
    (voice) => chosen.length === 1 && voice.default,
    (voice) => !NOVELTY.test(voice.voiceURI),
    (voice) => voice.lang === navigator.language,
  ];
  return wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), voices)[0];
}

export function canSpeak() {
  return Boolean(localVoice());
}

/** Resolves when the voice has stopped: to true if it said everything. */
export function speak(text) {
  const voice = localVoice();
  if (!voice) return Promise.resolve(false);
  return new Promise((resolve) => {
    const utterance = new SpeechSynthesisUtterance(text);
    Object.assign(utterance, {
      voice,
      lang: voice.lang,
      onend: () => resolve(true),
      onerror: () => resolve(false),
    });
    setTimeout(() => resolve(false), START_MS + text.length * SLOWEST_MS_PER_CHARACTER);
    speechSynthesis.speak(utterance);
  });
}

export function hush() {
  window.speechSynthesis?.cancel();
}

export function beep(hz, seconds, type = "triangle") {
  audio ??= new AudioContext();
  audio.resume();
  // Until the page has been touched the clock stands still, and beeps would pile up for later.
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return;
  const tone = new OscillatorNode(audio, { frequency: hz, type });
  const volume = new GainNode(audio, { gain: 0.2 });
  volume.gain.setTargetAtTime(0, audio.currentTime + seconds * 0.7, seconds / 10);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + seconds);
}
