type Numbers = Float32Array | Int32Array | Uint32Array;

/** The array if it is long enough, or else a longer copy. Doubling keeps appends linear. */
export function withRoom<T extends Numbers>(array: T, length: number): T {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => T)(
    Math.max(length, 2 * array.length)
  );
  grown.set(array);
  return grown;
}
