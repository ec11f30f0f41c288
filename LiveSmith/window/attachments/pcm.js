// Uncompressed audio, read and cut where it lies, so that its size is no obstacle and no sample changes.

/**
 * @typedef {object} Pcm the samples of a WAV file
 * @property {number} rate
 * @property {number} channels
 * @property {number} width bytes in a sample
 * @property {boolean} float
 * @property {Blob} format the content of its fmt chunk
 * @property {Blob} samples
 */

const INTEGERS = 1;
const FLOATS = 3;
const EXTENSIBLE = 0xfffe;
const MOST_CHUNKS = 200;

/** @param {Blob} blob */
const view = async (blob) => new DataView(await blob.arrayBuffer());

/**
 * @param {Blob} blob a RIFF or an IFF file
 * @param {boolean} little
 */
async function chunks(blob, little) {
  /** @type {Map<string, Blob>} */
  const found = new Map();
  for (let at = 12, count = 0; at + 8 <= blob.size && count < MOST_CHUNKS; count++) {
    const name = await blob.slice(at, at + 4).text();
    const size = (await view(blob.slice(at + 4, at + 8))).getUint32(0, little);
    if (!found.has(name)) found.set(name, blob.slice(at + 8, at + 8 + size));
    at += 8 + size + (size % 2);
  }
  return found;
}

/**
 * @param {Blob} blob
 * @returns {Promise<Pcm | null>} null for anything but uncompressed WAV and AIFF
 */
export async function readPcm(blob) {
  const magic = await blob.slice(0, 4).text();
  if (magic === "FORM") return fromAiff(await chunks(blob, false));
  if (magic !== "RIFF") return null;
  const found = await chunks(blob, true);
  const [format, samples] = [found.get("fmt "), found.get("data")];
  if (!format || format.size < 16 || !samples) return null;
  const fields = await view(format);
  const tag = fields.getUint16(fields.getUint16(0, true) === EXTENSIBLE && format.size >= 26 ? 24 : 0, true);
  const channels = fields.getUint16(2, true);
  const width = fields.getUint16(12, true) / channels;
  if (!(tag === INTEGERS ? [1, 2, 3, 4] : tag === FLOATS ? [4, 8] : []).includes(width)) return null;
  return { rate: fields.getUint32(4, true), channels, width, float: tag === FLOATS, format, samples };
}

/**
 * Few browsers play AIFF. Its samples are those of a WAV, with their bytes the other way round.
 * @param {Map<string, Blob>} found
 */
async function fromAiff(found) {
  const [common, sound] = [found.get("COMM"), found.get("SSND")];
  if (!common || common.size < 18 || !sound || sound.size < 8) return null;
  const fields = await view(common);
  const coding = (await common.slice(18, 22).text()).toLowerCase() || "none";
  if (!["none", "twos", "sowt", "fl32", "fl64", "in24", "in32"].includes(coding)) return null;
  const width = Math.ceil(fields.getUint16(6) / 8);
  // The rate is a float of 80 bits.
  const rate = Math.round(fields.getUint32(10) * 2 ** (fields.getUint16(8) - 16383 - 31));
  const bytes = new Uint8Array(await sound.slice(8 + (await view(sound.slice(0, 4))).getUint32(0)).arrayBuffer());
  if (width === 1) for (let at = 0; at < bytes.length; at++) bytes[at] ^= 0x80;
  for (let low = 0, high = width - 1; coding !== "sowt" && low < high; low++, high--) {
    for (let at = 0; at + width <= bytes.length; at += width) {
      const byte = bytes[at + low];
      bytes[at + low] = bytes[at + high];
      bytes[at + high] = byte;
    }
  }
  return width ? pcm(rate, fields.getUint16(0), width, coding.startsWith("fl"), new Blob([bytes])) : null;
}

/** @type {(rate: number, channels: number, width: number, float: boolean, samples: Blob) => Pcm} */
function pcm(rate, channels, width, float, samples) {
  const frame = channels * width;
  const fields = [
    Uint16Array.of(float ? FLOATS : INTEGERS, channels),
    Uint32Array.of(rate, rate * frame),
    Uint16Array.of(frame, width * 8),
  ];
  return { rate, channels, width, float, format: new Blob(fields), samples };
}

/**
 * @param {AudioBuffer} buffer
 * @param {number} start seconds
 * @param {number} end
 */
export function sixteenBit(buffer, start, end) {
  const { sampleRate, numberOfChannels } = buffer;
  const first = Math.min(Math.round(start * sampleRate), buffer.length);
  const frames = Math.min(Math.round(end * sampleRate), buffer.length) - first;
  const samples = new Int16Array(frames * numberOfChannels);
  for (let channel = 0; channel < numberOfChannels; channel++) {
    const data = buffer.getChannelData(channel);
    for (let frame = 0; frame < frames; frame++) {
      const value = Math.round(data[first + frame] * 32768);
      samples[frame * numberOfChannels + channel] = Math.max(-32768, Math.min(32767, value));
    }
  }
  return pcm(sampleRate, numberOfChannels, 2, false, new Blob([samples]));
}

/**
 * A WAV file of the whole frames between two times.
 * @param {Pcm} sound
 */
export function wav({ rate, channels, width, format, samples }, start = 0, end = Infinity) {
  const frame = channels * width;
  const last = Math.min(Math.round(end * rate), Math.floor(samples.size / frame));
  /** @type {(name: string, content: Blob) => Blob} */
  const chunk = (name, content) =>
    new Blob([name, Uint32Array.of(content.size), content, new Uint8Array(content.size % 2)]);
  const data = chunk("data", samples.slice(Math.round(start * rate) * frame, last * frame));
  return new Blob([chunk("RIFF", new Blob(["WAVE", chunk("fmt ", format), data]))], { type: "audio/wav" });
}

/**
 * The highest level in each of `count` equal stretches, from 0 to 1.
 * @param {Pcm} sound
 * @param {number} count
 */
export async function peaks({ width, float, samples }, count) {
  const total = Math.floor(samples.size / width);
  const found = new Float32Array(count);
  const stretch = Math.ceil(total / count) * width;
  // Many stretches to a read, because each read has a cost of its own.
  const group = Math.max(1, Math.floor(2 ** 22 / stretch));
  for (let first = 0; first < count; first += group) {
    const edge = (/** @type {number} */ index) => Math.floor((total * Math.min(index, count)) / count) * width;
    const data = await view(samples.slice(edge(first), edge(first + group)));
    for (let index = first; index < Math.min(first + group, count); index++) {
      let peak = 0;
      for (let at = edge(index) - edge(first), end = edge(index + 1) - edge(first); at < end; at += width) {
        peak = Math.max(peak, Math.abs(level(data, at, width, float)) || 0);
      }
      found[index] = Math.min(peak, 1);
    }
  }
  return found;
}

/** @type {(data: DataView, at: number, width: number, float: boolean) => number} */
function level(data, at, width, float) {
  if (float) return width === 4 ? data.getFloat32(at, true) : data.getFloat64(at, true);
  return width === 1 ? data.getUint8(at) / 128 - 1 : data.getInt16(at + width - 2, true) / 32768;
}
