import {
  addScaled,
  block,
  type Block,
  blockOf,
  copyBlock,
  dot,
  type Examples,
  mean,
  multiply,
  multiplyByTranspose,
  NDArray,
  pickRows,
  type Random,
  solveTriangular,
} from '@bochner/numerics';
import type { Kernel } from '../kernel.js';
import { factorWithJitter, logDeterminantOf } from './factor.js';

const LEAST_FLOOR = 1e-10;

/** F Fᵀ + floor · I: a kernel matrix with noise, as far as some of its examples explain it, and the mean of the rest. */
export class Nystrom {
  readonly #features: Block;
  readonly #gram: Block;
  readonly #floor: number;
  readonly #core: Block;

  private constructor(features: Block, gram: Block, floor: number) {
    [this.#features, this.#gram, this.#floor] = [features, gram, floor];
    this.#core = factorWithJitter('gpRegression', () => copyBlock(gram), floor, floor).factor;
  }

  static of(kernel: Kernel, x: Examples, noise: number, rank: number, source: Random): Nystrom {
    const landmarks = x.pick(source.permutation(x.shape[0]).slice(0, rank));
    const scale = mean(kernel.diagonal(x)) || 1;
    const { factor } = factorWithJitter('gpRegression', () => blockOf(kernel.gram(landmarks)), LEAST_FLOOR * scale);
    const features = solveTriangular(factor, blockOf(kernel.gram(x, landmarks)), { side: 'right', transpose: true });
    const unexplained = Math.max(LEAST_FLOOR * scale, scale - dot(features.data, features.data) / features.rows);
    return new Nystrom(features, multiplyByTranspose(features, { transposeA: true }), noise + unexplained);
  }

  /** The same for the matrix less these examples. It takes columns that are zero there, and its own entries there mean nothing. */
  without(indices: Float64Array): Nystrom {
    const { data, rows, columns } = this.#features;
    const lost = blockOf(pickRows(new NDArray(data, [rows, columns]), indices));
    const gram = multiplyByTranspose(lost, { transposeA: true, into: copyBlock(this.#gram), scale: -1, keep: 1 });
    return new Nystrom(this.#features, gram, this.#floor);
  }

  get logDeterminant(): number {
    return logDeterminantOf(this.#core) + (this.#features.rows - this.#core.rows) * Math.log(this.#floor);
  }

  /** By Woodbury's identity. */
  solve(columns: Block): Block {
    const weights = solveTriangular(this.#core, multiply(this.#features, columns, { transposeA: true }));
    solveTriangular(this.#core, weights, { transpose: true });
    return multiply(this.#features, weights, {
      into: copyBlock(columns),
      scale: -1 / this.#floor,
      keep: 1 / this.#floor,
    });
  }

  /** Normal columns that have this matrix as their covariance. */
  draw(count: number, source: Random): Block {
    const { rows, columns: rank } = this.#features;
    const draws = multiply(this.#features, block(rank, count, source.normals(rank * count)));
    addScaled(draws.data, Math.sqrt(this.#floor), source.normals(rows * count));
    return draws;
  }
}
