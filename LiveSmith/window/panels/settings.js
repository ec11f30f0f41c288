import { Attempt, button, confirmed } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, live, on } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";
import { mcpSection } from "./mcp.js";
import { servicesSection } from "./services.js";

const say = words.settings;

/** @param {import("../shell.js").Visit} visit */
export function settingsPanel({ go, signal }) {
  const attempt = new Attempt();
  const forget = async () => {
    if (await confirmed(say.forgetQuestion, say.forgetDetail, say.forget)) await command("profile/delete");
  };

  const model = h("div", { class: "card entry" });
  /** @type {string | undefined} */
  let drawn;
  const drawModel = () => {
    const profile = live.state?.profile ?? null;
    if (drawn === JSON.stringify(profile)) return;
    drawn = JSON.stringify(profile);
    fill(
      model,
      profile
        ? h(
            "span",
            {},
            h("strong", {}, profile.model),
            h("span", { class: "hint", title: profile.base_url }, profile.name || profile.base_url),
          )
        : h("span", {}, say.noModel),
      button("button", () => go("connect"), profile ? say.change : words.connect.save),
      profile && attempt.button("button", forget, say.forget),
    );
  };
  on("change", drawModel, signal);
  drawModel();

  const inTab = matchMedia("(display-mode: browser)").matches;
  const versions = live.state && say.versions(live.state.version, live.state.live.version);
  return h(
    "div",
    {},
    attempt,
    h("h2", {}, say.model),
    model,
    servicesSection(),
    h("h2", {}, say.window),
    h(
      "div",
      { class: "card stack" },
      preferences(attempt),
      inTab &&
        h(
          "div",
          {},
          attempt.button("button", () => command("window/open"), say.smallWindow),
        ),
    ),
    h("h2", {}, words.mcp.title),
    mcpSection({ go, signal }),
    h("h2", {}, say.about),
    h(
      "div",
      { class: "card entry" },
      h("span", {}, versions),
      button("button", () => go("doctor"), words.doctor.title),
    ),
  );
}

/** @param {Attempt} attempt */
function preferences(attempt) {
  const settings = live.state?.settings;
  const themes = Object.entries(say.themes).map(([value, title]) => ({ const: value, title }));
  const form = new SchemaForm({
    properties: {
      theme: { type: "string", title: say.theme, oneOf: themes, default: settings?.theme },
      open_at_start: { type: "boolean", title: say.openAtStart, default: settings?.open_at_start },
    },
    required: ["theme"],
  });
  form.addEventListener("change", () => attempt.run(() => command("settings", form.value)));
  return form;
}
