/** @type {(tool: import("../tools/directory.js").Form, read: () => object) => HTMLElement | null} */
export default () => null;
