import { Attempt, button, confirmed, entry } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

const say = words.profiles;

/** @param {import("../navigation.js").Visit} visit */
export default function profiles({ signal }) {
  const attempt = new Attempt();
  const forget = async () => {
    if (await confirmed(say.forgetQuestion, say.forgetDetail, say.forget)) await command("profile/delete");
  };
  const model = h("div");
  /** @type {string | undefined} */
  let drawn;
  const draw = () => {
    const profile = live.state?.profile ?? null;
    if (drawn === JSON.stringify(profile)) return;
    drawn = JSON.stringify(profile);
    const card = entry(
      profile?.model ?? say.noModel,
      profile ? profile.name || profile.base_url : "",
      button("button", () => go("connect"), profile ? say.change : words.connect.save),
      profile && attempt.button("button", forget, say.forget),
    );
    fill(model, card);
  };
  on("change", draw, signal);
  draw();
  return h("div", {}, attempt, h("h2", {}, say.model), model);
}
