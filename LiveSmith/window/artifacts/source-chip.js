/** @type {(attempt: import("../controls.js").Attempt) => HTMLElement | null} */
export default () => null;
