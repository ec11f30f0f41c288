import { Attempt, field, options } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";

const say = words.proxy;

/** @returns {{mode: string, url: string}} */
const saved = () => /** @type {any} */ (live.state).proxy;

/** @param {import("../navigation.js").Visit} visit */
export default function proxy({ signal }) {
  const attempt = new Attempt();
  const mode = h("select", {}, ...options(Object.entries(say.modes)));
  const url = h("input", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    placeholder: "http://127.0.0.1:7890",
  });
  const save = h("button", { class: "button primary" }, say.save);
  const manual = h(
    "div",
    { class: "stack" },
    field(say.address, url, { hint: say.addressHint }),
    h("div", { class: "row end" }, save),
  );
  const form = h("form", { class: "card stack" }, field(say.mode, mode, { hint: say.hint }), manual, attempt);

  let shown = "";
  const draw = () => {
    if (JSON.stringify(saved()) !== shown) {
      shown = JSON.stringify(saved());
      mode.value = saved().mode;
      url.value = saved().url;
    }
    manual.hidden = mode.value !== "manual";
    save.toggleAttribute("disabled", saved().mode === "manual" && saved().url === url.value);
  };
  const submit = () => attempt.run(() => command("proxy", { mode: mode.value, url: url.value }));
  mode.addEventListener("change", () => {
    attempt.say("");
    draw();
    if (mode.value === "manual" && !url.value) url.focus();
    else submit();
  });
  url.addEventListener("input", draw);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  on("change", draw, signal);
  draw();
  return fill(h("div"), h("h2", {}, say.title), form);
}
