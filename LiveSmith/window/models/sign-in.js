// Signing in happens in the user's own browser. These controls begin it, and wait.

import { Attempt, outsideLink } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";

/** @import { Saved, Service, Waiting } from "./types.js" */

const say = words.signIn;
const ACCOUNT_PAGES = { chatgpt: "https://chatgpt.com/settings/usage", openrouter: "https://openrouter.ai/keys" };

/**
 * Shows `idle`, or in its place the sign-in that is under way.
 * @param {HTMLElement} idle
 * @param {Attempt} attempt
 * @param {(sign: {profile?: string, new?: boolean}) => boolean} isOurs
 * @param {AbortSignal} signal
 * @param {() => void} [done]
 */
function orWaiting(idle, attempt, isOurs, signal, done) {
  const status = h("div", { role: "status" });
  let page = "";
  const draw = () => {
    /** @type {Waiting | null} */
    const waiting = live.state?.sign_in;
    const now = waiting && isOurs(waiting) ? waiting.page : "";
    if (page === now) return;
    page = now;
    idle.hidden = Boolean(page);
    const cancel = attempt.button("button", () => command("sign-in/cancel"), words.cancel);
    const text = h("span", {}, say.waiting, h("span", { class: "hint" }, outsideLink(page, say.openPage)));
    fill(status, page && h("div", { class: "card entry" }, icon("spinner"), text, cancel));
  };
  on("change", draw, signal);
  on(
    "news",
    ({ topic, error, profile, new: isNew }) => {
      if (topic !== "sign-in" || !isOurs({ profile, new: isNew })) return;
      attempt.say(sentence(error));
      if (!error) done?.();
    },
    signal,
  );
  draw();
  return h("div", { class: "sign-in" }, idle, status, attempt);
}

/**
 * For a new Profile.
 * @param {() => void} done
 * @param {AbortSignal} signal
 */
export function signInChoices(done, signal) {
  const attempt = new Attempt();
  const buttons = Object.entries(say.begin).map(([service, label]) =>
    attempt.button("button", () => command("sign-in/begin", { service }), label),
  );
  const idle = h(
    "div",
    { class: "stack tight" },
    h("div", { class: "row wrap" }, ...buttons),
    h("p", { class: "hint" }, say.about),
  );
  const controls = orWaiting(idle, attempt, (sign) => Boolean(sign.new), signal, done);
  return h("div", {}, h("h2", {}, say.title), controls);
}

/**
 * For a Profile that has a sign-in in place of a key.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function account(id, signal) {
  const attempt = new Attempt();
  const card = h("div", { class: "card entry" });
  /** @param {Saved} profile */
  const show = ({ sign_in, signed_in, email }) => {
    const service = /** @type {Service} */ (sign_in);
    const link = h("span", { class: "hint" }, outsideLink(ACCOUNT_PAGES[service], say.manage[service]));
    fill(
      card,
      h("span", {}, h("strong", { title: email }, signed_in ? email || say.signedIn : say.signedOut), link),
      signed_in
        ? attempt.button("button", () => command("sign-in/end", { id }), say.signOut)
        : attempt.button("button primary", () => command("sign-in/begin", { id }), say.begin[service]),
    );
  };
  return { element: orWaiting(card, attempt, (sign) => sign.profile === id, signal), show };
}
