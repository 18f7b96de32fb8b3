/** Makes a function that lends one reused array with stale contents, so that a tile need not allocate. */
export function reusableArray(): (length: number) => Float64Array {
  let store = new Float64Array(0);
  return (length) => {
    if (store.length < length) store = new Float64Array(length);
    return store.subarray(0, length);
  };
}
