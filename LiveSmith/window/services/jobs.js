import { h } from "../dom.js";
import { live, on } from "../live.js";
import { JobCard, jobs } from "./job.js";

/**
 * The conversation's unfinished jobs, above its artifacts.
 * @param {import("../navigation.js").Visit} visit
 */
export default function jobsSection({ signal }) {
  const list = h("div", { class: "stack tight jobs" });
  const draw = () => {
    const wanted = new Set(jobs().flatMap((job) => (job.conversation === live.state?.conversation.id ? job.id : [])));
    for (const card of /** @type {JobCard[]} */ ([...list.children])) if (!wanted.delete(card.job)) card.remove();
    list.append(...[...wanted].map((id) => new JobCard(id)));
  };
  on("change", draw, signal);
  draw();
  return list;
}
