// The editor of a text that two windows may change: the brief, or Custom Instructions.

import { Attempt, button } from "../controls.js";
import { assign, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { words } from "../strings.js";
import { draftOf, keepDraft, onDraftOf } from "./drafts.js";

/** @typedef {{text: string, revision: string, longest: number, saved?: boolean}} Saved */

const say = words.writing;

/**
 * @param {string} key of its draft
 * @param {{title: string, hint: string, example: string, save: string}} labels
 * @param {(verb: "get" | "save", body?: object) => Promise<Saved>} request
 * @param {AbortSignal} signal
 */
export function writing(key, labels, request, signal) {
  /** @type {Saved | undefined} */
  let saved;
  let asked = 0;
  const attempt = new Attempt();
  const text = h("textarea", { rows: 6, "aria-label": labels.title, placeholder: labels.example, disabled: true });
  const [status, theirs] = [h("span", { class: "hint" }), h("pre", { class: "prose", tabindex: 0 })];
  const drop = () => {
    keepDraft(key, null);
    text.focus();
  };
  const keepMine = () => {
    keepDraft(key, { text: text.value, base: saved?.revision ?? "" });
    text.focus();
  };
  const conflict = h(
    "div",
    { class: "card stack tight conflict", role: "group", "aria-label": say.conflict, hidden: true },
    h("p", { role: "status" }, say.conflictDetail),
    theirs,
    h(
      "div",
      { class: "row wrap end" },
      button("button", drop, say.useSaved),
      button("button", keepMine, say.keepDraft),
    ),
  );
  const discard = button("button", drop, say.discard);
  const save = attempt.button("button primary", submit, labels.save);

  async function submit() {
    const sent = draftOf(key);
    if (!sent || save.ariaDisabled === "true") return;
    const answer = await request("save", sent);
    asked++;
    saved = answer;
    const typed = draftOf(key);
    if (!answer.saved) draw();
    else keepDraft(key, typed && typed.text !== sent.text ? { text: typed.text, base: answer.revision } : null);
  }

  function draw() {
    if (!saved) return;
    const draft = draftOf(key);
    const value = draft?.text ?? saved.text;
    if (text.value !== value) text.value = value;
    text.disabled = false;
    const [length, changed] = [[...value.trim()].length, value.trim() !== saved.text];
    const tooLong = length > saved.longest;
    conflict.hidden = !changed || draft?.base === saved.revision;
    setText(theirs, saved.text || say.empty);
    const state = tooLong ? say.tooLong : changed ? say.unsaved : saved.text && say.saved;
    setText(status, joined([say.length(length, saved.longest), state]));
    status.classList.toggle("bad", tooLong);
    discard.hidden = !changed;
    assign(save, { "aria-disabled": String(!changed || tooLong || !conflict.hidden) });
  }

  async function load() {
    const mine = ++asked;
    const answer = await request("get");
    if (mine !== asked) return;
    saved = answer;
    if (draftOf(key)?.text === saved.text) keepDraft(key, null);
    draw();
  }

  text.addEventListener("input", () => {
    const base = draftOf(key)?.base ?? saved?.revision ?? "";
    keepDraft(key, text.value === saved?.text ? null : { text: text.value, base });
  });
  onDraftOf(key, draw, signal);
  attempt.run(load);
  const body = h(
    "div",
    { class: "stack tight" },
    h("p", { class: "hint" }, labels.hint),
    h("div", { class: "field" }, text),
    conflict,
    attempt,
    h("div", { class: "row" }, status, discard, save),
  );
  const element = h("section", { class: "writing" }, h("h2", {}, labels.title), body);
  return { element, reload: () => attempt.run(load) };
}
