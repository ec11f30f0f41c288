// Many providers do not say which models take audio, and a song is not sent on a guess. So the user is asked.

import { confirmed } from "../controls.js";
import { command, live } from "../live.js";
import { words } from "../strings.js";

const say = words.attachments;
const current = () =>
  /** @type {{id: string, model: string, may_hear: boolean} | null | undefined} */ (
    /** @type {unknown} */ (live.state?.profile)
  );

/** Whether nobody has said if the conversation's model takes audio. */
export const mayHear = () => Boolean(current()?.may_hear);

/** @param {import("../controls.js").Attempt} attempt */
export function hearingLink(attempt) {
  const ask = async () => {
    const { id = "", model = "" } = current() ?? {};
    if (await confirmed(say.hearsQuestion(model), say.hearsDetail, say.hearsVerb)) {
      await command("model/hears", { profile: id, model });
    }
  };
  return attempt.button("link hearing", ask, say.letHear);
}
