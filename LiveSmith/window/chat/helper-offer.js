// When something has just failed for want of the helper, its set-up is offered beside the message box.

import { iconButton } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, on } from "../live.js";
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

  async function open() {
    const { state } = await command("helper/status");
    if (!offer.hidden || (state !== "missing" && state !== "outdated")) return;
    visit = new AbortController();
    const heading = h("strong", {}, words.helper.needed);
    const top = h("div", { class: "row" }, heading, iconButton("close", words.dismiss, close));
    fill(offer, top, helperPanel({ signal: visit.signal, detail: {} }));
    offer.hidden = false;
  }

  on("news", ({ topic }) => topic === "helper-needed" && open().catch(() => {}));
  on("conversation", close);
  return offer;
}
