// Enough of a synth to judge an idea by: one plain tone, and a kit made of a sine and noise.

import { bisect } from "./sheet.js";

/**
 * @import { Note, Picture } from "./types.js"
 * @typedef {{from: number, to: number, seconds: number, noise?: BiquadFilterType}} Drum a sweep, in Hz
 */

const AHEAD = 1.5;
const LEAD_IN = 0.06;
const TOP_UP_MS = 200;
const MOST_PER_SECOND = 300;
const RELEASE = 0.05;

/** @type {[RegExp, Drum][]} */
const KIT = [
  [/kick|\bbd\b|bass ?drum/i, { from: 140, to: 42, seconds: 0.3 }],
  [/snare|clap|\bsd\b/i, { from: 2200, to: 1400, seconds: 0.2, noise: "bandpass" }],
  [/open (hi-?)?hat|hat open|\boh\b/i, { from: 7000, to: 7000, seconds: 0.4, noise: "highpass" }],
  [/crash|ride|china|splash|cymbal/i, { from: 5000, to: 6000, seconds: 0.9, noise: "highpass" }],
  [/hat|\bc?hh?\b|shaker|maracas|cabasa|tamb/i, { from: 8000, to: 8000, seconds: 0.07, noise: "highpass" }],
  [/tom|conga|bongo|timbale/i, { from: 220, to: 110, seconds: 0.25 }],
  [/(?:)/, { from: 900, to: 700, seconds: 0.07 }],
];

/** @type {AudioContext | undefined} */
let shared;
/** @type {Playback | undefined} Only one sounds at a time. */
let current;

export class Playback {
  #context;
  #output;
  #noise;
  #timer;
  #onEnd;
  #zero;
  #beat;

  /**
   * @param {Picture} picture
   * @param {{from: number, to: number, tempo: number, without: Note[4]}} what
   * @param {() => void} onEnd
   */
  constructor({ voices, pads }, { from, to, tempo, without }, onEnd) {
    current?.stop();
    current = this;
    shared ??= new AudioContext();
    const context = shared;
    context.resume();
    this.#context = context;
    this.#onEnd = onEnd;
    this.#output = new GainNode(context, { gain: 0.5 });
    this.#output.connect(new DynamicsCompressorNode(context)).connect(context.destination);
    this.#noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
    this.#noise.copyToChannel(
      Float32Array.from({ length: context.sampleRate }, () => Math.random() * 2 - 1),
      0,
    );
    this.#beat = 60 / tempo;
    this.#zero = context.currentTime + LEAD_IN - from * this.#beat;

    const queue = voices
      .flatMap(({ notes, drums }) => notes.filter((note) => note[4] !== without).map((note) => ({ note, drums })))
      .sort((a, b) => a.note[1] - b.note[1]);
    let next = bisect(queue.length, (index) => queue[index].note[1] >= from - 1e-3);
    let second = { at: -1, notes: 0 };
    const topUp = () => {
      if (this.position >= to) return this.stop();
      for (; next < queue.length; next++) {
        const { note, drums } = queue[next];
        const time = this.#zero + note[1] * this.#beat;
        if (time > context.currentTime + AHEAD) break;
        if (Math.floor(time) !== second.at) second = { at: Math.floor(time), notes: 0 };
        if (time < context.currentTime || ++second.notes > MOST_PER_SECOND) continue;
        const level = (note[3] / 127) ** 1.5;
        if (drums) this.#hit(pads[note[0]] ?? "", time, level);
        else this.#tone(note[0], time, note[2] * this.#beat, level);
      }
    };
    this.#timer = setInterval(topUp, TOP_UP_MS);
    topUp();
  }

  /** In beats. */
  get position() {
    return (this.#context.currentTime - this.#zero) / this.#beat;
  }

  stop() {
    if (current !== this) return;
    current = undefined;
    clearInterval(this.#timer);
    this.#output.gain.setTargetAtTime(0, this.#context.currentTime, RELEASE / 5);
    setTimeout(() => {
      this.#output.disconnect();
      // An idle context would keep the audio device awake beside Live.
      if (!current) this.#context.suspend();
    }, TOP_UP_MS);
    this.#onEnd();
  }

  /** @type {(pitch: number, time: number, seconds: number, level: number) => void} */
  #tone(pitch, time, seconds, level) {
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    const source = new OscillatorNode(this.#context, { type: "sawtooth", frequency });
    const brightness = Math.min(frequency * 2 + 400 + 2000 * level, this.#context.sampleRate / 2);
    const filter = new BiquadFilterNode(this.#context, { frequency: brightness });
    const envelope = new GainNode(this.#context, { gain: 0 });
    const end = time + Math.max(seconds, 0.02);
    envelope.gain.setTargetAtTime(0.25 * level, time, 0.002);
    envelope.gain.setTargetAtTime(0.1 * level, time + 0.01, 0.3);
    envelope.gain.setTargetAtTime(0, end, RELEASE / 2);
    source.connect(filter).connect(envelope).connect(this.#output);
    source.start(time);
    source.stop(end + 4 * RELEASE);
  }

  /** @type {(pad: string, time: number, level: number) => void} */
  #hit(pad, time, level) {
    const [, drum] = /** @type {[RegExp, Drum]} */ (KIT.find(([name]) => name.test(pad)));
    const context = this.#context;
    const source = drum.noise
      ? new AudioBufferSourceNode(context, { buffer: this.#noise })
      : new OscillatorNode(context);
    const swept = source instanceof OscillatorNode ? source : new BiquadFilterNode(context, { type: drum.noise });
    if (swept !== source) source.connect(swept);
    swept.frequency.setValueAtTime(drum.from, time).exponentialRampToValueAtTime(drum.to, time + drum.seconds / 3);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(level * (drum.noise === "highpass" ? 0.3 : 0.9), time);
    envelope.gain.setTargetAtTime(0, time, drum.seconds / 5);
    swept.connect(envelope).connect(this.#output);
    source.start(time);
    source.stop(time + drum.seconds);
  }
}
