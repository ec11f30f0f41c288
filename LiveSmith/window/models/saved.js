// The saved Profiles. They are too large for the state, so they are fetched, and again when any window changes them.

import { latestOnly } from "../latest.js";
import { command, on } from "../live.js";
import { words } from "../strings.js";

/**
 * @param {(profiles: import("./types.js").Saved[]) => void} draw the one in use comes first
 * @param {import("../controls.js").Attempt} attempt
 * @param {AbortSignal} [signal]
 */
export function followProfiles(draw, attempt, signal) {
  const read = latestOnly(
    () => command("profile/list"),
    ({ profiles }) => signal?.aborted || draw(profiles),
  );
  const load = () => read().catch((error) => attempt.say(error.message));
  on("news", ({ topic }) => topic === "profiles" && load(), signal);
  on("conversation", load, signal);
  return load;
}

/** @param {string} level */
export const levelName = (level) => /** @type {Record<string, string>} */ (words.profiles.levels)[level || "usual"];
