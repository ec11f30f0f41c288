import { button, confirmed } from "../controls.js";
import { h } from "../dom.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { briefKey, draftOf, keepDraft } from "./drafts.js";

const say = words.brief;

/** @param {import("./drafts.js").Draft} suggested a brief from the model, which can only become a draft here */
export default function suggestion(suggested) {
  const edit = async () => {
    const key = briefKey();
    const own = draftOf(key);
    if (own && own.text !== suggested.text && !(await confirmed(say.replaceQuestion, say.replaceDetail, say.replace)))
      return;
    keepDraft(key, suggested);
    go("context", { section: "brief" });
  };
  return h(
    "div",
    { class: "card stack tight", role: "group", "aria-label": say.suggested },
    h("strong", {}, say.suggested),
    h("pre", { class: "prose", tabindex: 0 }, suggested.text),
    h("div", { class: "row spread" }, h("span", { class: "hint" }, say.yours), button("button", edit, say.edit)),
  );
}
