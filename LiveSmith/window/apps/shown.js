// On the result of a tool that has an interface.

import { h } from "../dom.js";
import { openButton } from "./opener.js";

/** @param {import("./view.js").Wish} wish */
export default (wish) =>
  h(
    "div",
    { class: "app-opener" },
    openButton(() => wish),
  );
