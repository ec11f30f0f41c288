// The form that chooses a continuation's sources, generator and sizes.

import { Attempt, choice, field, options } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { commandHere, live } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/**
 * @typedef {{clips: string[], generator: string, bars: number, capacity: number, direction: string}} Entered
 * @typedef {Omit<Entered, "clips"> & {sources: {address: string, title: string}[], generator_name: string,
 *   arguments: Record<string, unknown>, imported: number}} Setup
 * @typedef {{track: string, place: string, name: string, selected: boolean}} Clip
 * @typedef {object} Offer
 * @property {Clip[]} clips
 * @property {{id: string, name: string, form: import("../types.js").Schema | null}[]} generators
 * @property {{sources: number, bars: number, capacity: number, direction: number}} most
 */

const say = words.continuation;
const draftKey = () => `continuation ${live.state?.conversation.id}`;
const addressOf = (/** @type {Clip} */ { track, place }) => `${track}/${place}`;

export const hasDraft = () => sessionStorage.getItem(draftKey()) !== null;

/**
 * @param {Offer} offer
 * @param {Setup | null} saved
 * @param {() => Promise<void>} done
 */
export function setupForm({ clips, generators, most }, saved, done) {
  const key = draftKey();
  /** @type {Entered} */
  const first = {
    ...{ generator: "model", bars: 4, capacity: 2, direction: "", ...saved },
    clips: saved?.sources.map(({ address }) => address) ?? clips.filter(({ selected }) => selected).map(addressOf),
    ...JSON.parse(sessionStorage.getItem(key) ?? "{}"),
  };
  const attempt = new Attempt();
  const boxes = clips.map((clip) =>
    h("input", { type: "checkbox", value: addressOf(clip), checked: first.clips.includes(addressOf(clip)) }),
  );
  const rows = clips.flatMap((clip, place) => {
    const row = choice(boxes[place], { name: joined([clip.name, say.place(clip.place)]) });
    boxes[place].ariaLabel = `${clip.track}: ${boxes[place].ariaLabel}`;
    return clip.track === clips[place - 1]?.track ? [row] : [h("strong", {}, clip.track), row];
  });
  const tally = h("span", { class: "hint" });
  const list = h("div", { class: "clips" }, ...rows, !rows.length && h("p", { class: "hint" }, say.noClips));
  const sources = h(
    "fieldset",
    { class: "sources", "aria-label": say.sources },
    h("div", { class: "field-label" }, say.sources, tally),
    list,
  );

  const generator = h("select", {}, ...options(generators.map(({ id, name }) => [id, name])));
  if (generators.some(({ id }) => id === first.generator)) generator.value = first.generator;
  const own = h("div", { class: "own" });
  /** @type {SchemaForm | null} */
  let settings = null;
  const drawSettings = () => {
    const form = generators.find(({ id }) => id === generator.value)?.form;
    const before = saved?.generator === generator.value ? saved.arguments : {};
    const known = Object.entries(form?.properties ?? {}).map(([name, property]) => [
      name,
      name in before ? { ...property, default: before[name] } : property,
    ]);
    settings = form ? new SchemaForm({ ...form, properties: Object.fromEntries(known) }) : null;
    fill(own, settings);
  };
  generator.addEventListener("change", drawSettings);
  drawSettings();

  /** @param {"bars" | "capacity"} name */
  const number = (name) => h("input", { type: "number", min: 1, max: most[name], value: first[name], required: true });
  const [bars, capacity] = [number("bars"), number("capacity")];
  const direction = h("input", {
    value: first.direction,
    maxlength: most.direction,
    placeholder: say.directionExample,
  });

  /** @returns {Entered} */
  const entered = () => ({
    clips: boxes.filter((box) => box.checked).map((box) => box.value),
    generator: generator.value,
    bars: Number(bars.value),
    capacity: Number(capacity.value),
    direction: direction.value,
  });
  const count = () => {
    const { length } = entered().clips;
    setText(tally, say.chosen(length, most.sources));
    for (const box of boxes) box.disabled = !box.checked && length >= most.sources;
  };
  count();
  const oninput = () => {
    sessionStorage.setItem(key, JSON.stringify(entered()));
    count();
  };
  const close = () => {
    sessionStorage.removeItem(key);
    return done();
  };
  const save = h("button", { class: "button primary" }, say.save);
  const onsubmit = attempt.submitting(
    () => commandHere("continuation/setup", { ...entered(), arguments: settings?.value ?? {} }).then(close),
    save,
  );
  return h(
    "form",
    { class: "stack", onsubmit, oninput },
    sources,
    field(say.generator, generator, { hint: generators.length ? undefined : say.noGenerator }),
    own,
    h("div", { class: "row sizes" }, field(say.bars, bars), field(say.capacity, capacity)),
    field(say.direction, direction),
    saved && h("p", { class: "hint" }, say.replaces),
    attempt,
    h("div", { class: "row end" }, attempt.button("button", close, words.cancel), save),
  );
}
