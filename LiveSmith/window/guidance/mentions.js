/** @type {(text: HTMLTextAreaElement) => HTMLElement | null} */
export default () => null;
