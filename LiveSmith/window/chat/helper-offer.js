// When something has just failed for want of the helper, its set-up is offered beside the message box.

import { iconButton } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, live, on } from "../live.js";
import helperPanel from "../panels/helper.js";
import { words } from "../strings.js";

export default function helperOffer() {
  const offer = h("section", { class: "helper-offer", "aria-label": words.helper.needed, hidden: true });
  let visit = new AbortController();

  function close() {
    visit.abort();
    offer.hidden = true;
    fill(offer);
  }

  /** @param {string} text */
  const headed = (text) =>
    h("div", { class: "row" }, h("strong", { role: "status" }, text), iconButton("close", words.dismiss, close));

  async function open() {
    const { state } = await command("helper/status");
    if (!offer.hidden || (state !== "missing" && state !== "outdated")) return;
    visit = new AbortController();
    fill(offer, headed(words.helper.needed), helperPanel({ signal: visit.signal, detail: {} }));
    offer.hidden = false;
  }

  async function finish() {
    const { state, progress } = await command("helper/status");
    if (offer.hidden || progress || state !== "ready") return;
    visit.abort();
    fill(offer, headed(words.helper.askAgain));
  }

  on("news", ({ topic }) => {
    if (topic === "helper-needed") open().catch(() => {});
    if (topic === "helper" && !offer.hidden) finish().catch(() => {});
  });
  on("change", () => !offer.hidden && visit.signal.aborted && live.state?.conversation.busy && close());
  on("conversation", close);
  return offer;
}
