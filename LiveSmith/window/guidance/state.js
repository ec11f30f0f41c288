// What the product says of the shown conversation's guidance.

import { live } from "../live.js";

/**
 * @typedef {{used?: number, estimated?: boolean, compacted?: number}} Reading
 * @typedef {{context: Reading, skills: string[], brief: string}} Guidance `brief` is its revision
 */

/** @returns {Guidance} */
export const guidance = () => live.state?.guidance ?? { context: {}, skills: [], brief: "" };

/** How full the model's context is. Its size and threshold are 0 if they are not known. */
export function fullness() {
  const model = live.state?.profile;
  const { used = 0, estimated = false, compacted = 0 } = guidance().context;
  const [size, threshold] = [model?.context_window ?? 0, model?.compact_at ?? 0];
  const nearlyFull = threshold > 0 && used >= 0.9 * threshold;
  return { used, estimated, compacted, size, threshold, nearlyFull, share: size && Math.min(1, used / size) };
}
