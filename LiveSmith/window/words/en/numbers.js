/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
