// One transition of the multinomial No-U-Turn sampler. It moves in whitened coordinates u, with position = centre + L u.
// Vectors live in WebAssembly memory, laid out as `assembly/trajectory.ts` says, and are known here by their addresses.
import { binaries } from '../generated/trajectory.js';
import type { Block } from '../linalg/block.js';
import { paddedLength, storeTriangle } from '../linalg/triangular-map.js';
import type { Differentiable } from '../optimize.js';
import type { Random } from '../random.js';
import { SimdModule } from '../simd.js';

const MAX_DEPTH = 10;
const DIVERGENT_ENERGY = 1000;

type Functions = Record<'place' | 'whiten' | 'drift' | 'kick' | 'join', (...args: number[]) => number>;

/** A stretch of trajectory: the momenta at its ends, in the order it was built, their sum, and a point drawn from it. */
class Tree {
  first: number;
  last: number;
  readonly total: number;
  chosen: number;
  logDensity = NaN;
  /** Relative to that of the starting point. */
  weight = NaN;

  constructor(address: number, bytes: number) {
    [this.first, this.last, this.total, this.chosen] = [0, 1, 2, 3].map((index) => address + index * bytes);
  }
}

export class Trajectory {
  /** Of the last transition: the mean acceptance probability, and how it ended. */
  acceptance = NaN;
  diverged = false;
  saturated = false;
  readonly #logDensity: Differentiable;
  readonly #source: Random;
  readonly #simd: Functions;
  readonly #size: number;
  readonly #stride: number;
  readonly #memory: Float64Array;
  readonly #metric: number;
  readonly #ends: number[];
  readonly #position: Float64Array;
  readonly #gradient: Float64Array;
  readonly #whole: Tree;
  readonly #spares: Tree[];
  #energy = NaN;
  #steps = 0;

  constructor(logDensity: Differentiable, centre: Float64Array, source: Random) {
    const simd = new SimdModule<Functions>(binaries);
    const size = (this.#size = centre.length);
    const stride = (this.#stride = paddedLength(size));
    const [metric, backward, forward, ...trees] = simd.scratch(
      (3 + 2 * size) * stride,
      3 * stride,
      3 * stride,
      ...Array(MAX_DEPTH + 1).fill(5 * stride),
    );
    metric.set(centre);
    this.#logDensity = logDensity;
    this.#source = source;
    this.#simd = simd.functions;
    this.#memory = new Float64Array(metric.buffer);
    this.#metric = metric.byteOffset;
    this.#ends = [backward.byteOffset, forward.byteOffset];
    [this.#position, this.#gradient] = [stride, 2 * stride].map((start) => metric.subarray(start, start + size));
    [this.#whole, ...this.#spares] = trees.map(({ byteOffset }) => new Tree(byteOffset, 8 * stride));
  }

  /** The present point in whitened coordinates. Call `refresh` after changing it. */
  get whitened(): Float64Array {
    return this.#memory.subarray(this.#whole.chosen / 8, this.#whole.chosen / 8 + this.#size);
  }

  /** The present point, valid until the next call of any method. */
  position(): Float64Array {
    this.#simd.place(this.#metric, this.#size, this.#stride, this.#whole.chosen);
    return this.#position;
  }

  setFactor(factor: Block): void {
    const start = this.#metric / 8 + 3 * this.#stride;
    storeTriangle(factor, this.#memory.subarray(start + this.#size * this.#stride), this.#memory.subarray(start));
  }

  /** Evaluates the density at the present point again, after either has changed. */
  refresh(): number {
    this.#whole.logDensity = this.#logDensity(this.position(), this.#gradient);
    this.#simd.whiten(this.#metric, this.#size, this.#stride, this.#whole.chosen);
    return this.#whole.logDensity;
  }

  #leapfrog(into: Tree, end: number, step: number): boolean {
    this.#simd.drift(this.#metric, this.#size, this.#stride, end, step);
    into.logDensity = this.#logDensity(this.#position, this.#gradient);
    const kinetic = this.#simd.kick(
      this.#metric,
      this.#size,
      this.#stride,
      end,
      step,
      into.first,
      into.last,
      into.total,
      into.chosen,
    );
    const error = kinetic - into.logDensity - this.#energy;
    this.#steps++;
    this.diverged = !(Number.isFinite(error) && error < DIVERGENT_ENERGY);
    if (this.diverged) return false;
    into.weight = Math.exp(Math.min(600, -error));
    this.acceptance += Math.min(1, into.weight);
    return true;
  }

  /** Appends `next`, whose vectors it takes over. False if the result turns back. */
  #append(tree: Tree, next: Tree, takeChoice: boolean): boolean {
    const { last, chosen } = tree;
    const goesOn = this.#simd.join(this.#stride, tree.first, last, tree.total, next.first, next.last, next.total);
    tree.last = next.last;
    next.last = last;
    tree.weight += next.weight;
    if (takeChoice) {
      tree.chosen = next.chosen;
      tree.logDensity = next.logDensity;
      next.chosen = chosen;
    }
    return goesOn !== 0;
  }

  #build(into: Tree, depth: number, end: number, step: number): boolean {
    if (depth === 0) return this.#leapfrog(into, end, step);
    const next = this.#spares[depth];
    if (!this.#build(into, depth - 1, end, step) || !this.#build(next, depth - 1, end, step)) return false;
    return this.#append(into, next, this.#source.uniform() * (into.weight + next.weight) < next.weight);
  }

  #start(): void {
    const [memory, stride, whole] = [this.#memory, this.#stride, this.#whole];
    const [backward, forward] = [this.#ends[0] >> 3, this.#ends[1] >> 3];
    let squares = 0;
    for (let i = 0; i < stride; i++) {
      const momentum = i < this.#size ? this.#source.normal() : 0;
      squares += momentum * momentum;
      memory[(whole.first >> 3) + i] = memory[(whole.last >> 3) + i] = memory[(whole.total >> 3) + i] = momentum;
      memory[backward + i] = memory[forward + i] = memory[(whole.chosen >> 3) + i];
      memory[backward + stride + i] = memory[forward + stride + i] = memory[(whole.chosen >> 3) + stride + i];
      memory[backward + 2 * stride + i] = memory[forward + 2 * stride + i] = momentum;
    }
    whole.weight = 1;
    this.#energy = squares / 2 - whole.logDensity;
    this.acceptance = this.#steps = 0;
  }

  transition(stepSize: number): void {
    const whole = this.#whole;
    const next = this.#spares[0];
    this.#start();
    let depth = 0;
    for (let growing = 1; depth < MAX_DEPTH; depth++) {
      const side = this.#source.uniform() < 0.5 ? 0 : 1;
      if (side !== growing) {
        const { first } = whole;
        whole.first = whole.last;
        whole.last = first;
        growing = side;
      }
      if (!this.#build(next, depth, this.#ends[side], side === 1 ? stepSize : -stepSize)) break;
      // Favouring the new half moves farther than drawing in proportion would.
      if (!this.#append(whole, next, this.#source.uniform() * whole.weight < next.weight)) break;
    }
    this.saturated = depth === MAX_DEPTH;
    this.acceptance /= this.#steps;
  }
}
