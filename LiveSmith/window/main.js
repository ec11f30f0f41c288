import { follow } from "./live.js";
import { Shell } from "./shell.js";
import { followTheme } from "./theme.js";

followTheme();
document.body.append(new Shell());
// The launcher can land in a tab that is already here, which changes only the fragment.
addEventListener("hashchange", () => location.reload());
follow();
