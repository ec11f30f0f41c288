// Makes an image fit to send: one that decodes, in a format and a size that models take.

import { h } from "../dom.js";
import { words } from "../strings.js";

const LARGEST = 5 * 2 ** 20;
// Some providers refuse an image with a longer side.
const LONGEST_SIDE = 8000;
const CONVERTED_SIDE = 4096;
const DRAWING_SIDE = 1600;

/**
 * @param {File} file
 * @param {boolean} convert its format is none that a model takes
 * @returns {Promise<File>} the same file if it can go as it is, or else a PNG of its first frame
 */
export async function fitToSend(file, convert) {
  const isDrawing = convert && /\.svg$/i.test(file.name);
  // In an img, an SVG runs no script and fetches nothing.
  const src = URL.createObjectURL(isDrawing ? new Blob([file], { type: "image/svg+xml" }) : file);
  try {
    const image = h("img", { src });
    await image.decode();
    const longest = Math.max(image.naturalWidth, image.naturalHeight);
    if (!convert && longest <= LONGEST_SIDE) return file;
    for (let side = isDrawing ? DRAWING_SIDE : Math.min(longest, CONVERTED_SIDE); ; side *= 0.7) {
      const [width, height] = [image.naturalWidth, image.naturalHeight].map((n) => Math.ceil((n * side) / longest));
      const canvas = new OffscreenCanvas(width, height);
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      // A drawing is nearly always dark lines on nothing, which a model may be shown on black.
      context.fillStyle = isDrawing ? "white" : "transparent";
      context.fillRect(0, 0, width, height);
      context.drawImage(image, 0, 0, width, height);
      const png = await canvas.convertToBlob({ type: "image/png" });
      if (png.size <= LARGEST) return new File([png], `${file.name.replace(/\.[^.]*$/, "")}.png`);
    }
  } catch {
    throw new Error(words.attachments.badImage);
  } finally {
    URL.revokeObjectURL(src);
  }
}
