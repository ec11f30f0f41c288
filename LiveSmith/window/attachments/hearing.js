// Many providers do not say which models take audio, and a song is not sent on a guess. So the user is asked.

import { confirmed } from "../controls.js";
import { command, live } from "../live.js";
import { words } from "../strings.js";

const say = words.attachments;

/** Whether nobody has said if the conversation's model takes audio. */
export const mayHear = () => Boolean(live.state?.profile?.may_hear);

/** @param {import("../controls.js").Attempt} attempt */
export function hearingLink(attempt) {
  const ask = async () => {
    const { id = "", model = "" } = live.state?.profile ?? {};
    if (await confirmed(say.hearsQuestion(model), say.hearsDetail, say.hearsVerb)) {
      await command("model/hears", { profile: id, model });
    }
  };
  return attempt.button("link hearing", ask, say.letHear);
}
