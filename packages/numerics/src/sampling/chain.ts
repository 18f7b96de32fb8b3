import { block, type Block, rowOf } from '../linalg/block.js';
import type { Differentiable } from '../optimize.js';
import { withProgress } from '../progress.js';
import type { Random } from '../random.js';
import { adaptedFactor, laplaceFactor } from './metric.js';
import { Trajectory } from './trajectory.js';

export interface Target {
  logDensity: Differentiable;
  /** A point of high density. Chains start scattered around it. */
  initial: Float64Array;
  /** A Gibbs step on other unknowns, which changes `logDensity`. It runs before each transition. */
  update?(position: Float64Array, source: Random): void;
}

export interface Tuning {
  warmup: number;
  targetAcceptance: number;
}

/** The dual averaging of Hoffman and Gelman. */
class StepSize {
  current: number;
  #logAverage: number;
  #anchor: number;
  #shortfall = 0;
  #count = 0;

  constructor(initial: number) {
    this.current = initial;
    this.#logAverage = Math.log(initial);
    this.#anchor = Math.log(2 * initial);
  }

  get settled(): number {
    return Math.exp(this.#logAverage);
  }

  learn(shortfall: number): void {
    const count = ++this.#count;
    this.#shortfall += (shortfall - this.#shortfall) / (count + 10);
    const logStep = this.#anchor - (Math.sqrt(count) / 0.05) * this.#shortfall;
    this.#logAverage += (logStep - this.#logAverage) * count ** -0.75;
    this.current = Math.exp(logStep);
  }
}

/** The lengths of the windows of warm-up. The first and the last tune the step alone. The others double, and each sets the metric. */
function windowsOf(warmup: number): number[] {
  const [opening, closing] = [Math.min(75, Math.floor(0.15 * warmup)), Math.min(100, Math.floor(0.15 * warmup))];
  const windows = [];
  for (let left = warmup - opening - closing, length = 25; left > 0; left -= windows.at(-1)!, length *= 2)
    windows.push(left < 3 * length ? left : length);
  return [opening, ...windows, closing];
}

const START_ATTEMPTS = 30;

/** Fills the rows of `into` with one chain, and counts the transitions that diverged or reached the greatest depth. */
export function sampleChain(
  target: Target,
  { warmup, targetAcceptance }: Tuning,
  source: Random,
  into: Block,
): [number, number] {
  const size = target.initial.length;
  const trajectory = new Trajectory(target.logDensity, target.initial, source);
  let factor = laplaceFactor(target.logDensity, target.initial);
  trajectory.setFactor(factor);
  for (let attempt = 0; ; attempt++) {
    trajectory.whitened.set(source.normals(size).map((z) => (2 * z) / 2 ** attempt));
    if (Number.isFinite(trajectory.refresh())) break;
    if (attempt === START_ATTEMPTS)
      throw new RangeError('The sampler cannot start: the log density is not finite at the initial point.');
  }
  return withProgress('Sampling', (report) => {
    let done = 0;
    function advance(step: number): void {
      if (done++ % 4 === 0) report(done / (warmup + into.rows));
      if (target.update) {
        target.update(trajectory.position(), source);
        trajectory.refresh();
      }
      trajectory.transition(step);
    }

    let step = 0.5;
    windowsOf(warmup).forEach((length, index, windows) => {
      const stepSize = new StepSize(step);
      const visited = block(length, size, new Float64Array(length * size));
      for (let row = 0; row < length; row++) {
        advance(stepSize.current);
        stepSize.learn(targetAcceptance - trajectory.acceptance);
        visited.data.set(trajectory.whitened, row * size);
      }
      step = stepSize.settled;
      if (index === 0 || index === windows.length - 1) return;
      factor = adaptedFactor(factor, visited, trajectory.whitened);
      trajectory.setFactor(factor);
      trajectory.refresh();
    });

    const trouble: [number, number] = [0, 0];
    for (let row = 0; row < into.rows; row++) {
      advance(step);
      rowOf(into, row).set(trajectory.position());
      trouble[0] += Number(trajectory.diverged);
      trouble[1] += Number(trajectory.saturated);
    }
    return trouble;
  });
}
