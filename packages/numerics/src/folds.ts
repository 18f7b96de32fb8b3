/** Expanding folds, as in scikit-learn's TimeSeriesSplit: each tests on rows `from` to `to` − 1 and trains on all before. */
export function timeSeriesFolds(rows: number, folds: number): { from: number; to: number }[] {
  const size = Math.floor(rows / (folds + 1));
  if (size < 1) throw new RangeError(`${folds} folds need at least ${folds + 1} rows, got ${rows}.`);
  return Array.from({ length: folds }, (_, fold) => ({
    from: rows - (folds - fold) * size,
    to: rows - (folds - fold - 1) * size,
  }));
}
