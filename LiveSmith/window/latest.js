/**
 * Makes a function that reads and draws, and that drops an answer which a later one has overtaken.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(answer: T) => unknown} draw
 */
export function latestOnly(read, draw) {
  let latest = 0;
  return async () => {
    const turn = ++latest;
    const answer = await read();
    if (turn === latest) draw(answer);
  };
}
