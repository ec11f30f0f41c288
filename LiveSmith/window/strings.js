// The catalogue of the chosen language. Every word that the window shows of its own comes from it.

const LANGUAGE = "language";

/** @param {string | null} setting */
function languageFor(setting) {
  const tags = setting && setting !== "system" ? [setting] : navigator.languages;
  return tags.map((tag) => tag.slice(0, 2)).find((code) => code === "zh" || code === "en") === "zh" ? "zh-Hans" : "en";
}

export const language = languageFor(localStorage.getItem(LANGUAGE));
document.documentElement.lang = language;

/** @type {typeof import("./words/en/all.js").default} */
export const words = (await (language === "en" ? import("./words/en/all.js") : import("./words/zh/all.js"))).default;

/**
 * Drafts are kept as they are typed and work goes on in Live, so loading the page again loses nothing.
 * @param {string} setting
 */
export function speak(setting) {
  localStorage.setItem(LANGUAGE, setting);
  if (languageFor(setting) !== language) location.reload();
}
