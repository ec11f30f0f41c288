// An audio file in the window: something to play, a waveform, and excerpts.

import { words } from "../strings.js";
import { peaks, readPcm, sixteenBit, wav } from "./pcm.js";

/** @typedef {{seconds?: number, sample_rate?: number, channels?: number}} Facts */

const DECODED_BUDGET = 128 * 2 ** 20;
const DECODING_MS = 30000;

export class Sound {
  /**
   * @param {Blob} blob
   * @param {Facts} facts
   */
  static async open(blob, facts) {
    return new Sound(blob, await readPcm(blob), facts);
  }

  #blob;
  #pcm;
  #facts;

  /**
   * @param {Blob} blob
   * @param {import("./pcm.js").Pcm | null} pcm
   * @param {Facts} facts
   */
  constructor(blob, pcm, facts) {
    this.#blob = blob;
    this.#pcm = pcm;
    this.#facts = { ...facts };
  }

  get playable() {
    return this.#pcm ? wav(this.#pcm) : this.#blob;
  }

  /** An excerpt of it has to be decoded, and so is no copy of its samples. */
  get compressed() {
    return !this.#pcm;
  }

  /** @param {number} seconds as the browser has found, since a header may only estimate */
  set seconds(seconds) {
    this.#facts.seconds = seconds;
  }

  /** @param {number} count */
  async peaks(count) {
    return peaks(this.#pcm ?? sixteenBit(await this.#decode(), 0, Infinity), count);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  async excerpt(start, end) {
    return this.#pcm ? wav(this.#pcm, start, end) : wav(sixteenBit(await this.#decode(), start, end));
  }

  /** Decoding it would take more memory than a window may. */
  get tooLong() {
    const { seconds = 0, sample_rate = 44100, channels = 2 } = this.#facts;
    return this.compressed && seconds * sample_rate * channels * Float32Array.BYTES_PER_ELEMENT > DECODED_BUDGET;
  }

  async #decode() {
    const { sample_rate = 44100 } = this.#facts;
    const say = words.attachments;
    if (this.tooLong) throw new Error(say.tooLong);
    let timer = 0;
    /** @type {Promise<never>} */
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(say.tooSlow)), DECODING_MS);
    });
    // A context at the file's own rate does not resample.
    const decoding = this.#blob
      .arrayBuffer()
      .then((bytes) => new OfflineAudioContext(1, 1, sample_rate).decodeAudioData(bytes))
      .catch(() => Promise.reject(new Error(say.undecodable)));
    return Promise.race([decoding, late]).finally(() => clearTimeout(timer));
  }
}
