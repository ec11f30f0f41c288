// MIDI continuation: the buffer, or the form that sets it up.

import { card } from "../artifacts/cards.js";
import { onNews } from "../artifacts/names.js";
import { Attempt, iconButton } from "../controls.js";
import { arrange, assign, fill, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { latestOnly } from "../latest.js";
import { commandHere, live, on } from "../live.js";
import { addToLive } from "../midi/import.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";
import { hasDraft, setupForm } from "./setup.js";

/**
 * @import { Version } from "../artifacts/names.js"
 * @import { Setup } from "./setup.js"
 * @typedef {object} Buffer
 * @property {Setup | null} setup
 * @property {Version[]} sections
 * @property {string} outdated
 * @property {string} trouble
 * @property {boolean} filling
 * @property {boolean} importing
 * @property {string} [start]
 * @property {Record<string, string>} [tracks]
 */

const say = words.continuation;

/** @param {import("../navigation.js").Visit} visit */
export default function continuation({ signal, detail }) {
  const attempt = new Attempt();
  const body = h("div", { class: "stack tight" });
  /** @type {Buffer | null} */
  let now = null;
  let editing = false;

  const edit = async () => {
    const done = async () => {
      editing = false;
      await draw();
      (now?.setup ? buffer.filler : start).focus();
    };
    const form = setupForm(await commandHere("continuation/offer"), now?.setup ?? null, done);
    editing = true;
    fill(body, form);
    form.querySelector("input")?.focus({ preventScroll: true });
  };
  const start = attempt.button("button", edit, say.setUp);
  const intro = h("div", { class: "stack tight" }, h("p", { class: "hint" }, say.intro), h("div", {}, start));
  const buffer = bufferView(attempt, edit, async () => {
    await draw();
    return now;
  });
  const draw = latestOnly(
    () => commandHere("continuation/state"),
    (/** @type {Buffer} */ state) => {
      now = state;
      if (editing) return;
      const view = state.setup ? buffer.show(state, state.setup) : intro;
      if (!view.parentNode) fill(body, view);
    },
  );
  // A failure here is one of the link, which the window already shows.
  const refresh = () => draw().catch(() => {});
  onNews("continuation", refresh, signal);
  // Sources are edited in Live, so they are looked at again when the user comes back from it.
  addEventListener("focus", refresh, { signal });
  const surroundings = () => JSON.stringify([live.state?.context?.tempo, live.state?.profile, live.state?.live.ready]);
  let seen = surroundings();
  on(
    "change",
    () => {
      if (now?.setup && seen !== surroundings()) refresh();
      seen = surroundings();
    },
    signal,
  );
  attempt.run(async () => {
    await draw();
    if (hasDraft()) await edit();
    if (detail.section === "continuation") body.scrollIntoView({ block: "nearest" });
  });
  return h("section", { class: "continuation", "aria-label": say.title }, h("h2", {}, say.title), body, attempt);
}

/**
 * @param {Attempt} attempt
 * @param {() => Promise<void>} edit
 * @param {() => Promise<Buffer | null>} check reads the state again, which checks the sources
 */
function bufferView(attempt, edit, check) {
  let filling = false;
  /** @type {Map<string, HTMLElement>} so that a section that is being heard plays on */
  let cards = new Map();
  const fillOrStop = async () => {
    if (filling) await commandHere("continuation/stop");
    else if (!(await check())?.outdated) await commandHere("continuation/fill");
  };
  const importNext = async () => {
    const state = await check();
    if (!state?.setup || state.outdated || !state.sections.length) return;
    const [{ ref, name, path }] = state.sections;
    const conversation = live.state?.conversation.id;
    const submit = (/** @type {object} */ choices) =>
      commandHere("continuation/import", { conversation, ref, ...choices });
    void addToLive({ path }, name, { start: state.start, tracks: state.tracks, submit });
  };
  const filler = attempt.button("button", fillOrStop);
  const importer = attempt.button("button", importNext, say.import);
  const again = attempt.button("button", edit, say.setUpAgain);
  const clear = iconButton("trash", say.clear, () => attempt.run(() => commandHere("continuation/clear")));
  const [sources, facts] = [h("strong"), h("span", { class: "hint" })];
  const slots = h("div", { class: "stack tight", role: "group", "aria-label": say.buffer });
  const status = h("p", { class: "hint", role: "status" });
  const problem = h("p", { class: "caution", role: "alert" });
  const top = h("div", { class: "row about" }, h("div", {}, sources, facts), clear);
  const element = h(
    "div",
    { class: "stack tight" },
    top,
    slots,
    status,
    problem,
    h("div", { class: "row wrap" }, importer, filler, again),
  );

  /** @type {(state: Buffer, setup: Setup) => HTMLElement} */
  function show(state, setup) {
    const { sections, outdated, importing } = state;
    filling = state.filling;
    setText(sources, setup.sources.map(({ title }) => title).join(", "));
    setText(facts, joined([setup.generator_name, words.artifacts.bars(setup.bars), setup.direction]));
    cards = new Map(
      sections.map((version, place) => {
        const key = `${version.ref} ${!place}`;
        const look = { name: say.section(setup.imported + place + 1), tag: place ? "" : say.next, placing: () => null };
        return [key, cards.get(key) ?? card(version, look)];
      }),
    );
    const vacant = Array.from({ length: Math.max(0, setup.capacity - sections.length) }, (_, place) =>
      h("p", { class: "vacant" }, ...(filling && !place ? [icon("spinner"), say.writing] : [say.vacant])),
    );
    arrange(slots, [...cards.values(), ...vacant]);
    setText(status, outdated ? "" : importing ? say.waiting : say.ready(sections.length, setup.capacity));
    setText(problem, sentence(outdated || state.trouble));
    setText(filler, filling ? say.stop : say.fill);
    const usable = !outdated && sections.length > 0 && !importing;
    assign(importer, { disabled: !usable, class: usable ? "button primary" : "button" });
    assign(filler, { disabled: !filling && (Boolean(outdated) || !vacant.length) });
    filler.classList.toggle("primary", !outdated && !sections.length && !filling);
    for (const control of [again, clear]) assign(control, { disabled: filling || importing });
    return element;
  }
  return { show, filler };
}
