export { default } from "../en/guidance.js";
