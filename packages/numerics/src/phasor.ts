const STEPS = 1024;
const STEP_ANGLE = (2 * Math.PI) / STEPS;

const TABLE = new Float64Array(2 * STEPS);
for (let step = -STEPS / 2; step < STEPS / 2; step++) {
  TABLE[2 * (step & (STEPS - 1))] = Math.cos(step * STEP_ANGLE);
  TABLE[2 * (step & (STEPS - 1)) + 1] = Math.sin(step * STEP_ANGLE);
}

/**
 * Writes the cosine and the sine of `turns` whole turns to `into`, from `at` on, to within 4 · 10⁻¹⁶. A table and a
 * short series take a fifth of the time of `Math.cos` and `Math.sin`.
 */
export function phasor(turns: number, into: Float64Array, at: number): void {
  const step = Math.floor(turns * STEPS + 0.5);
  const angle = (turns * STEPS - step) * STEP_ANGLE;
  const square = angle * angle;
  const sine = angle - angle * square * (1 / 6 - square * (1 / 120));
  const fall = square * (1 / 2 - square * (1 / 24));
  const x = TABLE[2 * (step & (STEPS - 1))];
  const y = TABLE[2 * (step & (STEPS - 1)) + 1];
  into[at] = x - (x * fall + y * sine);
  into[at + 1] = y - (y * fall - x * sine);
}
