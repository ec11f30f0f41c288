import { command, live, on } from "../live.js";
import { words } from "../strings.js";
import { briefKey } from "./drafts.js";
import { guidance } from "./state.js";
import { writing } from "./writing.js";

/** @param {import("../navigation.js").Visit} visit */
export default function briefSection({ signal }) {
  if (!live.state || live.state.conversation.client) return null;
  const conversation = live.state.conversation.id;
  /** @type {Parameters<typeof writing>[2]} */
  const request = (verb, body) => command(`brief/${verb}`, { conversation, ...body });
  const { element, reload } = writing(briefKey(), words.brief, request, signal);
  let revision = guidance().brief;
  const follow = () => {
    if (live.state?.conversation.id !== conversation || revision === guidance().brief) return;
    revision = guidance().brief;
    reload();
  };
  on("change", follow, signal);
  return element;
}
