const STEP = 1e-5;

/** The derivative of `value` in each entry of `point`, by central differences. It is good to about 10 digits. */
export function centralDifferences(value: (point: Float64Array) => number, point: Float64Array): Float64Array {
  const moved = point.slice();
  return point.map((centre, index) => {
    const step = STEP * Math.max(1, Math.abs(centre));
    const [above, below] = [step, -step].map((shift) => value(moved.fill(centre + shift, index, index + 1)));
    moved[index] = centre;
    return (above - below) / (2 * step);
  });
}
