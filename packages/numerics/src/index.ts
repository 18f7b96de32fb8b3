export {
  allocate,
  allocateShared,
  copyInto,
  copyOf,
  isShared,
  memoryBytes,
  requireMemory,
  reuseMemory,
  share,
  sharedCopyOf,
  zeros,
} from './arrays/allocate.js';
export { type ArrayInput, ndarray, requireFinite, toFiniteVector, toNDArray, toVector } from './arrays/convert.js';
export { classesOf, Examples, type Label, stackRows, toExamples } from './arrays/examples.js';
export { NDArray, sizeOf } from './arrays/ndarray.js';
export { pickRows } from './arrays/pick-rows.js';
export { fillRows, type Filling, rowsOfTile } from './threads/fill-rows.js';
export { npyBytes, npyHeader } from './arrays/npy.js';
export {
  addScaled,
  argmax,
  dot,
  extent,
  linspace,
  mean,
  softmax,
  spreadOver,
  squaredDistance,
  sum,
  tabulate,
} from './arrays/vectors.js';
export { cachedPlans, FftPlan, MAX_FFT_LENGTH, quickLength, realFft } from './fft.js';
export { phasor } from './phasor.js';
export { checkpoint, Interrupted, watchInterruptFlag } from './interrupt.js';
export { backend } from './linalg/backend.js';
export {
  block,
  type Block,
  blockOf,
  columnOf,
  copyBlock,
  identity,
  rowOf,
  rowsOf,
  sharedBlock,
  subBlock,
  trianglePosition,
} from './linalg/block.js';
export { reflect, type Reduction, tridiagonalizeEach } from './linalg/eigen/reduction.js';
export { symmetricEigen } from './linalg/eigen/symmetric.js';
export { inverseFromFactor } from './linalg/inverse.js';
export { longAddScaled, longDot, longSquaredDistance, sumOfSquares } from './linalg/long-vectors.js';
export { transpose } from './linalg/transpose.js';
export { mirrorLower, multiply, multiplyByTranspose, place } from './linalg/operations.js';
export { cholesky, solveTriangular } from './linalg/triangular.js';
export { type OdeOptions, solveOde } from './ode.js';
export { describe, is, isList, type Optional, readOptions, type Rule } from './options.js';
export { type ProgressDisplay, setProgressDisplay, withProgress } from './progress.js';
export { random, type Random } from './random.js';
export { type Result, resultOf } from './result.js';
export { SimdModule } from './simd.js';
export { interval, type Interval, quantiles, rowQuantiles } from './statistics/quantiles.js';
export { abandonWork, rangeOfTile, repeatedTiles, runTiles, type Task, threadCount } from './threads/parallel.js';
export { timeSeriesFolds } from './folds.js';
export { companionRoots } from './linalg/roots.js';
export { type Differentiable, maximize, withNumericGradient } from './optimize.js';
export type { Target } from './sampling/chain.js';
export { type Convergence, convergence } from './sampling/convergence.js';
export {
  type Chains,
  createRun,
  type Diagnostics,
  judgeRun,
  nuts,
  type Run,
  runChain,
  SAMPLER_RULES,
  type SamplerOptions,
} from './sampling/nuts.js';
export { argsort } from './statistics/argsort.js';
export { laggedProducts } from './statistics/lagged-products.js';
export { chiSquareTail, erf, logGamma, normalQuantile } from './special.js';
export { TriangularMap } from './linalg/triangular-map.js';
export { laplaceFactor } from './sampling/metric.js';
export { largestEigenvalue } from './linalg/lanczos.js';
export { repeatedProduct } from './linalg/repeated-product.js';
export {
  conjugateGradients,
  type IterativeSolution,
  type LinearSystem,
  meanLogEigenvalue,
} from './linalg/conjugate-gradients.js';
