// A job at an audio service. It is drawn from the state, since a job goes on after its request and after a restart.

import { Attempt, confirmed } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";

/**
 * @typedef {{id: string, conversation: string, service: string, title: string, stage: keyof typeof say.stages,
 *   task: string, message: string, share: number | null, cancels: boolean}} Job
 */

const say = words.services.job;
const RUNNING = ["uploading", "ordering", "waiting", "saving"];

/** @returns {Job[]} */
export const jobs = () => live.state?.jobs ?? [];

export class JobCard extends HTMLElement {
  #attempt = new Attempt();
  #bar = h("progress", { "aria-label": say.progress });
  #leaving = new AbortController();
  #drawn = "";

  /** @param {string} id */
  constructor(id) {
    super();
    this.job = id;
    assign(this, { class: "card stack tight", role: "group", hidden: true });
  }

  connectedCallback() {
    this.#leaving = new AbortController();
    on("change", () => this.#draw(), this.#leaving.signal);
    on(
      "news",
      ({ topic, id, share }) => topic === "job" && id === this.job && assign(this.#bar, { value: share }),
      this.#leaving.signal,
    );
    this.#draw();
  }

  disconnectedCallback() {
    this.#leaving.abort();
  }

  #draw() {
    const job = jobs().find(({ id }) => id === this.job);
    this.hidden = !job;
    if (!job) return;
    assign(this.#bar, { value: job.share });
    if (this.#drawn === job.stage + job.message) return;
    this.#drawn = job.stage + job.message;
    const running = RUNNING.includes(job.stage);
    const resumable = job.stage === "paused" || job.stage === "stopped";
    const about = h("span", { class: "hint", role: "status" }, `${job.service} · ${say.stages[job.stage]}`);
    /** @type {(kind: string, label: string, name: string, warning?: string | false) => HTMLElement} */
    const action = (kind, label, name, warning) =>
      this.#attempt.button(
        kind,
        async () => (!warning || (await confirmed(say.giveUp, warning, label))) && command(name, { id: job.id }),
        label,
      );
    const stop = action(
      "button",
      job.cancels ? words.cancel : say.stop,
      "job/stop",
      job.stage === "ordering" && say.stopWarning,
    );
    const hadFocus = this.contains(document.activeElement);
    fill(
      assign(this, { "aria-label": say.named(job.title), "data-stage": job.stage }),
      h("div", { class: "row" }, h("span", {}, h("strong", { title: job.title }, job.title), about), running && stop),
      running ? this.#bar : h("p", {}, sentence(job.message)),
      this.#attempt,
      !running &&
        h(
          "div",
          { class: "row end" },
          action("button", say.dismiss, "job/dismiss", resumable && say.dismissWarning),
          resumable && action("button primary", say.resume, "job/resume"),
        ),
    );
    if (hadFocus) this.querySelector("button")?.focus();
  }
}
customElements.define("smith-job", JobCard);

/** @param {string} id */
export default (id) => new JobCard(id);
