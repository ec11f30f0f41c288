// Choosing a part of an audio attachment, by dragging over its waveform or by typing times.

import { Attempt, field, iconButton, sheet } from "../controls.js";
import { assign, h, setText } from "../dom.js";
import { clock } from "../format.js";
import { commandHere } from "../live.js";
import { words } from "../strings.js";
import { attach } from "./pending.js";
import { Player } from "./player.js";

const SHORTEST = 0.01;
const GRIP_PX = 10;
const DRAG_PX = 3;

/** @param {import("./pending.js").Attachment} chosen an excerpt is chosen afresh from its original */
export default async function selectExcerpt(chosen) {
  const say = words.attachments;
  /** @type {typeof chosen} */
  const file = chosen.original ? await commandHere("attachments/get", { id: chosen.original }) : chosen;
  const player = new Player(file);
  const sound = await player.load();
  if (sound.tooLong) throw new Error(say.tooLong);
  const whole = player.seconds;
  const first = chosen.start ?? 0;
  const span = {
    start: first,
    end: Math.min(whole, chosen.original ? first + (chosen.seconds ?? 0) : whole),
    loop: true,
  };
  player.span = span;
  const attempt = new Attempt();
  const length = h("span", { class: "hint" });
  const [start, end] = [0, 1].map(() => h("input", { type: "number", min: 0, step: "any", oninput: typed }));

  function draw() {
    player.wave.style.setProperty("--start", `${(span.start / whole) * 100}%`);
    player.wave.style.setProperty("--end", `${(span.end / whole) * 100}%`);
    setText(length, say.length(clock(span.end - span.start, 2), clock(whole, 2)));
  }

  function typed() {
    const [from, to] = [start.valueAsNumber, end.valueAsNumber];
    // The field shows the end rounded, perhaps upwards.
    const valid = from >= 0 && to <= whole + 0.001 && to - from >= SHORTEST;
    if (valid) Object.assign(span, { start: from, end: Math.min(to, whole) });
    attempt.say("");
    draw();
    return valid;
  }

  /** @type {(one: number, other: number) => void} */
  const select = (one, other) => {
    start.value = String(Number(Math.min(one, other).toFixed(3)));
    end.value = String(Number(Math.max(one, other).toFixed(3)));
    typed();
  };
  select(span.start, span.end);
  dragToSelect(player, span, select);

  const loop = iconButton("loop", say.loop, () => {
    span.loop = !span.loop;
    assign(loop, { "aria-pressed": String(span.loop) });
  });
  const useWhole = async () => {
    await commandHere("attachments/original", { id: chosen.id });
    dialog.close();
  };
  const useExcerpt = async () => {
    if (!typed()) throw new Error(say.badSpan(whole.toFixed(2)));
    const name = `${file.name.replace(/\.[^.]*$/, "")} (${say.excerpt}).wav`;
    await attach([new File([await sound.excerpt(span.start, span.end)], name)], { of: chosen.id, start: span.start });
    dialog.close();
  };
  const dialog = sheet(
    file.name,
    assign(player, { class: "excerpt" }),
    h(
      "div",
      { class: "row times" },
      field(say.start, start),
      field(say.end, end),
      assign(loop, { "aria-pressed": "true" }),
    ),
    h("div", {}, length, h("span", { class: "hint" }, sound.compressed ? say.decodedHint : say.copiedHint)),
    attempt,
    h(
      "div",
      { class: "row end choices" },
      attempt.button("button", useWhole, say.useWhole),
      attempt.button("button primary", useExcerpt, sound.compressed ? say.exportExcerpt : say.useExcerpt),
    ),
  );
}

/**
 * A drag that begins near an end moves that end, and any other selects anew. A click seeks.
 * @param {Player} player
 * @param {{start: number, end: number}} span
 * @param {(one: number, other: number) => void} select
 */
function dragToSelect(player, span, select) {
  const { wave } = player;
  wave.append(h("div", { class: "selection" }));
  wave.onpointerdown = (down) => {
    const { left, width } = wave.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const timeAt = (event) => Math.max(0, Math.min(1, (event.clientX - left) / width)) * player.seconds;
    /** @param {number} time */
    const gripped = (time) => Math.abs(time - timeAt(down)) < (GRIP_PX / width) * player.seconds;
    const anchor = gripped(span.start) ? span.end : gripped(span.end) ? span.start : timeAt(down);
    let dragged = false;
    wave.setPointerCapture(down.pointerId);
    wave.onpointermove = (event) => {
      dragged ||= Math.abs(event.clientX - down.clientX) > DRAG_PX;
      if (dragged) select(anchor, timeAt(event));
    };
    wave.onlostpointercapture = () => {
      wave.onpointermove = null;
      player.goTo((dragged ? span.start : timeAt(down)) / player.seconds);
    };
  };
}
