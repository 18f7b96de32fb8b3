import type { Backend, SolveForm } from './backend.js';
import type { Block } from './block.js';
import { choleskyByHalves, type Halving, solveByHalves } from './blocked.js';
import { portableTridiagonalVectors } from './eigen/divide-and-conquer.js';
import { portableTridiagonalize } from './eigen/householder.js';
import { portableProduct } from './portable-product.js';

export function smallCholesky({ data, rows, stride }: Block): boolean {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = data[i * stride + j];
      for (let k = 0; k < j; k++) rest -= data[i * stride + k] * data[j * stride + k];
      if (i === j && !(rest > 0)) return false;
      data[i * stride + j] = i === j ? Math.sqrt(rest) : rest / data[j * stride + j];
    }
  }
  return true;
}

function substitute(lower: Block, b: Block, { side, transpose }: SolveForm): void {
  const size = lower.rows;
  const forward = (side === 'right') === transpose;
  const [count, vectorStep, entryStep] = side === 'right' ? [b.rows, b.stride, 1] : [b.columns, 1, b.stride];
  const [rowStep, columnStep] = forward ? [lower.stride, 1] : [1, lower.stride];
  const factor = lower.data;
  const { data } = b;
  for (let start = 0; start < count * vectorStep; start += vectorStep) {
    for (let step = 0; step < size; step++) {
      const i = forward ? step : size - 1 - step;
      const first = forward ? 0 : i + 1;
      let rest = data[start + i * entryStep];
      for (let k = first; k < first + step; k++)
        rest -= factor[i * rowStep + k * columnStep] * data[start + k * entryStep];
      data[start + i * entryStep] = rest / factor[i * lower.stride + i];
    }
  }
}

const halving: Halving = {
  smallest: 16,
  small: { cholesky: smallCholesky, solveTriangular: substitute },
  large: {
    product: (c, a, b, form) => portableProduct(c, a, b, form),
    rankUpdate: (c, a, form) => portableProduct(c, a, a, { ...form, transposeB: !form.transposeA }, true),
  },
};

/** The back end that runs anywhere: WebAssembly SIMD. */
export const portableBackend: Backend = {
  name: 'portable',
  ...halving.large,
  solveTriangular: (lower, b, form) => solveByHalves(halving, lower, b, form),
  cholesky: (a) => choleskyByHalves({ ...halving, smallest: 40 }, a),
  tridiagonalize: portableTridiagonalize,
  tridiagonalVectors: portableTridiagonalVectors,
};
