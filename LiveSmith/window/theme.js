import { live, on } from "./live.js";

const THEME = "theme";

export function followTheme() {
  const systemLight = matchMedia("(prefers-color-scheme: light)");
  const paint = () => {
    // Remembered so that the page opens in the right colours before Live has answered.
    const chosen = live.state?.settings.theme ?? localStorage.getItem(THEME) ?? "system";
    const theme = chosen === "system" ? (systemLight.matches ? "light" : "dark") : chosen;
    const root = document.documentElement;
    localStorage.setItem(THEME, chosen);
    if (root.dataset.theme === theme) return;
    root.dataset.theme = theme;
    const titleBar = document.querySelector("meta[name=theme-color]");
    titleBar?.setAttribute("content", getComputedStyle(root).getPropertyValue("--surface"));
  };
  systemLight.addEventListener("change", paint);
  on("change", paint);
  paint();
}
