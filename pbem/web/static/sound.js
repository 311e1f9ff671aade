// A soft tone, made on the spot. A browser lets a page sound only once it has been touched.

/** @type {AudioContext | undefined} */
let audio;

export function allowSound() {
  audio ??= new AudioContext();
  audio.resume();
}

/** @param {number[]} pitches In hertz, one after the other. */
export function sound(pitches) {
  if (!audio) return;
  for (const [index, frequency] of pitches.entries()) {
    const start = audio.currentTime + 0.18 * index;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    tone.connect(volume).connect(audio.destination);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.35);
    tone.start(start);
    tone.stop(start + 0.35);
  }
}
