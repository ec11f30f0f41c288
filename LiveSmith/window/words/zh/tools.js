export { default } from "../en/tools.js";
