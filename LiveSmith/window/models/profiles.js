// Settings → Agent: the Profiles, or the one that is being edited.

import { Attempt, button, entry } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { joined } from "../format.js";
import { command } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { draftedId, Editor } from "./editor.js";
import { followProfiles } from "./saved.js";

/** @import { Saved } from "./types.js" */

const say = words.profiles;

/** @param {import("../navigation.js").Visit} visit */
export default function profiles({ signal }) {
  const attempt = new Attempt();
  const body = h("div", { class: "stack tight" });
  const heading = h("h2", { tabindex: -1 }, say.title);
  /** @type {Saved[]} */
  let saved = [];
  /** @type {Editor | null} */
  let editor = null;

  /** @param {Saved} profile */
  const edit = (profile) => {
    editor = new Editor(profile, () => {
      editor = null;
      draw();
      heading.focus();
    });
    fill(body, editor);
  };

  /** @type {(profile: Saved, place: number) => HTMLElement} */
  const card = (profile, place) => {
    const { id, name, model, models, signed_in } = profile;
    const facts = [
      !place && say.inUse,
      signed_in === false && words.signIn.signedOut,
      say.summary(model, models.length),
    ];
    const use = attempt.button("button", () => command("profile/use", { id }).then(() => heading.focus()), say.use);
    const open = button("button", () => [edit(profile), editor?.focus()], say.edit);
    const controls = [
      place > 0 && assign(use, { "aria-label": say.useNamed(name) }),
      assign(open, { "aria-label": say.editNamed(name) }),
    ];
    return assign(entry(name, joined(facts), ...controls), { "aria-current": !place && "true" });
  };

  function draw() {
    const drafted = saved.find(({ id }) => id === (editor?.profileId ?? draftedId()));
    if (drafted) return editor ? editor.follow(drafted) : edit(drafted);
    editor = null;
    const add = button("button", () => go("connect"), saved.length ? say.add : words.connect.title);
    fill(
      body,
      ...saved.map(card),
      !saved.length && h("p", { class: "hint" }, say.none),
      h("div", { class: "row" }, add),
    );
  }

  followProfiles(
    (all) => {
      saved = all;
      draw();
    },
    attempt,
    signal,
  )();
  return h("div", { class: "profiles" }, attempt, heading, body);
}
