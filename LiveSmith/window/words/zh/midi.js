export { default } from "../en/midi.js";
