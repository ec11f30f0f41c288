// Times and lists of facts, as the window writes them.

/** @type {(seconds: number, decimals?: number) => string} */
export function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

/** @param {unknown[]} facts those that are false, 0 or empty are left out */
export const joined = (facts) => facts.filter(Boolean).join(" · ");
