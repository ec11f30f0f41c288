/** @type {(text: HTMLTextAreaElement, attempt: import("../controls.js").Attempt) => HTMLElement | null} */
export const tray = () => null;
/** @type {(attempt: import("../controls.js").Attempt) => HTMLElement | null} */
export const attachButton = () => null;
