import { random } from '@bochner/numerics';
import { arma } from '@bochner/spectral';

/** What every case takes its inputs from. */
export function makeInputs() {
  return {
    pool: random(11).normals(10_000_000),
    signal: arma({ ar: [1.2, -0.7], ma: [0.4], variance: 1 }).simulate({ length: 1_000_003, seed: 12 }).values,
  };
}
