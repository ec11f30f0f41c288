export { default } from "../en/services.js";
