import { draftOf, forgetDraft } from "../chat/kept-draft.js";
import { reveal } from "../chat/transcript.js";
import { Attempt, button, confirmed, field, iconButton, sheet } from "../controls.js";
import { assign, fill, h, isComposing } from "../dom.js";
import { save } from "../files.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { command, live, on, post } from "../live.js";
import { go } from "../navigation.js";
import { language, words } from "../strings.js";
import { sentence } from "../translation.js";

/**
 * @typedef {{id: string, title: string, updated: number, set: string, here: boolean, client: boolean, empty: boolean,
 *   trouble: string, item: string, excerpt: string}} Entry
 */

const say = words.history;
const TYPING_MS = 200;
const AT_ONCE = 50;
const OTHERS_OPEN = "history-others";

/** @param {import("../navigation.js").Visit} visit */
export default function historyPanel({ signal }) {
  const attempt = new Attempt();
  const search = h("input", { type: "search", maxlength: 200, placeholder: say.search, "aria-label": say.search });
  const list = h("div", { class: "stack" }, h("p", { class: "hint" }, words.loading));
  /** @type {Entry[] | null} */
  let entries = null;
  let [asked, timer, most, drawn, query] = [0, 0, AT_ONCE, "", ""];

  const draw = () => {
    if (!entries || !live.state) return;
    const { conversation, working, waiting } = live.state;
    const now = JSON.stringify([entries, most, query, conversation.id, conversation.busy, working, waiting]);
    if (now === drawn) return;
    drawn = now;
    const focused = list.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    const listed = entries.filter((entry) => !entry.empty || draftOf(entry.id));
    const here = listed.filter((entry) => entry.here);
    const others = listed.filter((entry) => !entry.here);
    /** @param {Entry[]} group */
    const rows = (group) => [
      ...group.slice(0, most).map((entry) => row(entry, attempt)),
      group.length > most && button("button", showMore, say.more),
    ];
    const fresh = !query && (!conversation.saved || draftOf()) && unsavedRow(attempt);
    const open = Boolean(query) || localStorage.getItem(OTHERS_OPEN) !== "no";
    const summary = h("summary", {}, icon("chevron"), say.others(others.length));
    const fold = h("details", { open }, summary, h("div", { class: "rows" }, ...rows(others)));
    summary.addEventListener("click", () => localStorage.setItem(OTHERS_OPEN, fold.open ? "no" : "yes"));
    fill(
      list,
      (fresh || here.length > 0) &&
        h("div", {}, h("h2", {}, say.here), h("div", { class: "rows" }, fresh, ...rows(here))),
      others.length > 0 && fold,
      !fresh && !listed.length && h("p", { class: "hint", role: "status" }, query ? say.nothingFound : say.empty),
    );
    if (focused) ([...list.querySelectorAll("button")].find((each) => each.dataset.key === focused) ?? search).focus();
  };
  const showMore = () => {
    most += 4 * AT_ONCE;
    draw();
  };
  const load = async () => {
    const [mine, wanted] = [++asked, search.value.trim()];
    try {
      const { conversations } = await command("conversation/list", { query: wanted });
      if (mine !== asked) return;
      [entries, query] = [conversations, wanted];
      if (attempt.textContent === words.link.unreachable) attempt.say("");
      draw();
    } catch (error) {
      attempt.say(/** @type {Error} */ (error).message);
    }
  };

  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_MS);
  });
  on("news", ({ topic }) => topic === "conversations" && load(), signal);
  on("conversation", load, signal);
  on("change", draw, signal);
  load();
  return h("div", { class: "history stack" }, h("div", { class: "field" }, search), attempt, list);
}

/** With room for both, the list stays beside the chat. */
function showChat() {
  if (!document.querySelector("[data-docked]")) go(null);
}

/**
 * @param {HTMLElement} opener
 * @param {boolean} current
 * @param {HTMLElement[]} actions
 */
function line(opener, current, ...actions) {
  assign(opener, { "aria-current": current && "true" });
  return h("div", { class: "past" }, opener, actions.length > 0 && h("div", { class: "actions" }, ...actions));
}

/** @param {Attempt} attempt */
function unsavedRow(attempt) {
  const current = !live.state?.conversation.saved;
  const open = async () => {
    if (!current) await command("conversation/new");
    showChat();
  };
  const detail = h("span", { class: "hint" }, current ? say.current : `${say.draft}: ${draftOf().slice(0, 100)}`);
  return line(attempt.button("", open, h("strong", {}, say.unsaved), detail), current);
}

/**
 * @param {Entry} entry
 * @param {Attempt} attempt
 */
function row(entry, attempt) {
  const { id, trouble, excerpt } = entry;
  const title = entry.title || say.untitled;
  const current = id === live.state?.conversation.id;
  const open = async () => {
    if (!current) await command("conversation/open", { id });
    showChat();
    if (entry.item) reveal(id, entry.item);
  };
  const facts = [!entry.here && (entry.client ? say.client : entry.set || say.noSet), when(entry.updated)];
  const mark = activity(id, current);
  const detail = h("span", { class: "hint" }, mark && h("em", {}, `${mark} · `), joined(facts));
  const more =
    (trouble || excerpt) &&
    h("span", { class: trouble ? "hint bad excerpt" : "hint excerpt" }, sentence(trouble) || excerpt);
  const opener = attempt.button("", open, h("strong", { title }, title), detail, more);
  /** @type {(image: import("../icons.js").Icon, label: (title: string) => string, work: () => Promise<unknown>) => HTMLElement} */
  const action = (image, label, work) =>
    assign(
      iconButton(image, label(title), () => attempt.run(work)),
      { "data-key": `${id} ${image}` },
    );
  const readable = [
    action("edit", say.rename, async () => rename(id, entry.title)),
    action("download", say.export, () => exportAs(id, title)),
  ];
  const actions = [...(trouble ? [] : readable), action("trash", say.delete, () => remove(id, title))];
  return line(assign(opener, { "data-key": id }), current, ...actions);
}

/**
 * @param {string} id
 * @param {boolean} current
 */
function activity(id, current) {
  if (live.state?.waiting.some((plan) => plan.conversation === id)) return words.waiting.asks("");
  if (current ? live.state?.conversation.busy : live.state?.working.includes(id)) return words.chat.working;
  return !current && draftOf(id) ? say.draft : "";
}

/**
 * @param {string} id
 * @param {string} title
 */
function rename(id, title) {
  const attempt = new Attempt();
  const input = h("input", { value: title, maxlength: 120 });
  const keep = () => command("conversation/rename", { id, title: input.value }).then(() => dialog.close());
  const confirm = attempt.button("button primary", keep, words.save);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !isComposing(event) && confirm.click());
  const cancel = button("button", () => dialog.close(), words.cancel);
  const answers = h("div", { class: "row end" }, cancel, confirm);
  const dialog = sheet(say.renaming, field(say.name, input), attempt, answers);
  input.focus();
  input.select();
}

/**
 * @param {string} id
 * @param {string} title
 */
async function exportAs(id, title) {
  const markdown = await post("conversation/export", JSON.stringify({ id }), (response) => response.blob());
  save(
    markdown,
    `${
      title
        .replace(/[\\/:*?"<>|]+/g, " ")
        .trim()
        .slice(0, 60) || say.untitled
    }.md`,
  );
}

/**
 * @param {string} id
 * @param {string} title
 */
async function remove(id, title) {
  if (!(await confirmed(say.deleteQuestion(title), say.deleteDetail, say.deleteVerb))) return;
  await command("conversation/delete", { id });
  forgetDraft(id);
}

const locale = language === "en" ? navigator.languages.filter((tag) => tag.startsWith("en")).concat("en") : language;
const TIME = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const DATE = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });

/** @param {number} seconds */
function when(seconds) {
  const date = new Date(seconds * 1000);
  if (!seconds || Number.isNaN(date.getTime())) return "";
  return (date.toDateString() === new Date().toDateString() ? TIME : DATE).format(date);
}
