export { default } from "../en/chat.js";
