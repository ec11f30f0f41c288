// Add to Live: which parts, to which tracks, and where. The plan's card in the chat does the rest.

import { Attempt, button, choice, field, options, sheet } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { command, live } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

/**
 * @import { Heading, Part } from "./types.js"
 * @typedef {object} Offer
 * @property {(Part & {pedal: boolean})[]} parts
 * @property {string[]} tracks
 * @property {string} track the one that the user is on
 * @property {string} start
 * @property {boolean} can_add_tracks
 * @property {boolean} interrupted
 * @typedef {{parts: Record<string, string>, start: string, merge: boolean, pedal: boolean, inspected: boolean}} Choices
 * @typedef {object} Wishes
 * @property {number | null} [part] the only one to tick at first
 * @property {string} [start] a position to suggest
 * @property {Record<string, string>} [tracks] the track to suggest for each part's label, if the Set has it
 * @property {(choices: Choices) => Promise<unknown>} [submit] in place of the command `midi/import`
 */

const text = words.importing;

/**
 * @param {{path: string}} file
 * @param {string} name
 * @param {Wishes} wishes
 * @returns {Promise<boolean>} whether a plan was proposed
 */
export async function addToLive({ path }, name, wishes = {}) {
  const about = { conversation: live.state?.conversation.id, path, name };
  const submit = wishes.submit ?? ((choices) => command("midi/import", { ...about, ...choices }));
  const attempt = new Attempt();
  const body = h("div", { class: "stack" }, h("p", {}, words.midi.reading));
  const dialog = sheet(text.title, h("strong", {}, name), body, attempt);
  dialog.classList.add("import");
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  const read = await attempt.run(async () => {
    /** @type {Heading & Offer} */
    const offer = await command("midi/destinations", about);
    if (!offer.parts.length) throw new Error(words.midi.noNotes);
    const { controls, chosen } = form(offer, wishes);
    const preview = h("button", { class: "button primary" }, text.preview);
    const cancel = button("button", () => dialog.close(), words.cancel);
    const filled = h("form", { class: "stack" }, ...controls, attempt, h("div", { class: "row end" }, cancel, preview));
    filled.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (!(await attempt.run(async () => submit(chosen()), preview))) return;
      dialog.close("proposed");
      go(null);
    });
    fill(body, filled);
    preview.focus();
  });
  if (!read) body.remove();
  await closed;
  return dialog.returnValue === "proposed";
}

/**
 * @param {Heading & Offer} offer
 * @param {Wishes} wishes
 */
function form(offer, { part: only, start: suggested, tracks = {} }) {
  const { parts } = offer;
  const alone = parts.length === 1 || Boolean(only);
  /** @type {(label: string, track: string) => HTMLSelectElement} */
  const trackMenu = (label, track) => {
    const tracks = offer.tracks.map((name) => /** @type {[string, string]} */ ([name, name]));
    const menu = h("select", { "aria-label": label }, ...options([["", text.newTrack], ...tracks]));
    menu.value = track;
    return menu;
  };
  /** @param {boolean} checked */
  const tick = (checked) => h("input", { type: "checkbox", checked, onchange: () => refresh() });
  const rows = parts.map((part) => {
    const box = tick(!only || part.number === only);
    const wished = offer.tracks.find((name) => name === tracks[part.label]);
    const menu = trackMenu(text.trackFor(part.label), wished ?? (alone && box.checked ? offer.track : ""));
    const hint = `${words.midi.notes(part.count)} · ${text.channel(part.channel)}`;
    const label = choice(box, { name: part.label, hint });
    return { part, box, menu, row: h("div", { class: "part" }, label, h("div", { class: "field" }, menu)) };
  });
  const [merge, pedal, inspected] = [tick(false), tick(false), tick(false)];
  const target = trackMenu(text.track, offer.track);
  const targetField = field(text.track, target);
  const pedalChoice = choice(pedal, text.pedal);
  const start = h("input", { value: suggested ?? offer.start, autocomplete: "off", spellcheck: "false" });
  const ticked = () => rows.filter(({ box }) => box.checked);

  function refresh() {
    for (const { box, menu } of rows) assign(menu, { hidden: merge.checked, disabled: !box.checked });
    targetField.hidden = !merge.checked;
    pedalChoice.hidden = !ticked().some(({ part }) => part.pedal);
  }
  refresh();

  const set = live.state?.context;
  const differs = offer.has_tempo && set && (set.tempo !== offer.tempo || set.meter !== offer.meter);
  const controls = [
    h("div", { class: "stack tight parts", role: "group", "aria-label": text.parts }, ...rows.map(({ row }) => row)),
    parts.length > 1 && choice(merge, text.merge),
    targetField,
    pedalChoice,
    field(text.start, start, { hint: text.startHint }),
    h("p", { class: "hint" }, differs ? text.otherTempo(offer.tempo, offer.meter) : text.notesOnly),
    !offer.can_add_tracks && h("p", { class: "hint" }, text.needsStructure),
    offer.interrupted && choice(inspected, text.inspected),
  ];

  /** @returns {Choices} */
  function chosen() {
    if (!ticked().length) throw new Error(text.noParts);
    if (offer.interrupted && !inspected.checked) throw new Error(text.inspected.hint);
    const tracks = ticked().map(({ part, menu }) => [part.number, merge.checked ? target.value : menu.value]);
    return {
      parts: Object.fromEntries(tracks),
      start: start.value,
      merge: merge.checked,
      pedal: pedal.checked && !pedalChoice.hidden,
      inspected: inspected.checked,
    };
  }
  return { controls, chosen };
}
