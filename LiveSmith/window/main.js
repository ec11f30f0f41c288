import { follow, live, on } from "./live.js";
import { Shell } from "./shell.js";
import { speak } from "./strings.js";
import { followTheme } from "./theme.js";

const SIZED = "sized";
const FIRST_SIZE = /** @type {const} */ ([420, 640]);

// A browser that is already running ignores the size that it is asked to open an app window in.
if (matchMedia("(display-mode: standalone)").matches && !localStorage.getItem(SIZED)) {
  localStorage.setItem(SIZED, "once");
  resizeTo(...FIRST_SIZE);
}

followTheme();
on("change", () => live.state && speak(live.state.settings.language));
document.body.append(new Shell());
// The launcher can land in a tab that is already here, which changes only the fragment.
addEventListener("hashchange", () => location.reload());
follow();
