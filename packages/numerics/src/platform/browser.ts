import * as mlMatrix from 'ml-matrix';
import type { Platform } from './platform.js';

export const platform: Platform = {
  threads: () => 1,
  memoryBytes: () => 2 ** 31,
  allocateShared: (length) => new Float64Array(length),
  nativeBackend: () => undefined,
  enableRelaxedSimd() {},
  mlMatrix: () => mlMatrix,
  progressDisplay: { show() {}, clear() {} },
};
