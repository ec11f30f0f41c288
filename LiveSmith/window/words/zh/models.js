export { default } from "../en/models.js";
