import erf from '@stdlib/math-base-special-erf';
import erfinv from '@stdlib/math-base-special-erfinv';
import gammainc from '@stdlib/math-base-special-gammainc';
import gammaln from '@stdlib/math-base-special-gammaln';
import * as mlMatrix from 'ml-matrix';
import type { Platform } from './platform.js';

const SPECIAL = { erf, erfinv, gammainc, gammaln };

export const platform: Platform = {
  threads: () => 1,
  memoryBytes: () => 2 ** 31,
  allocateShared: (length) => new Float64Array(length),
  nativeBackend: () => undefined,
  enableRelaxedSimd() {},
  special: (name) => SPECIAL[name] as ReturnType<Platform['special']>,
  mlMatrix: () => mlMatrix,
  progressDisplay: { show() {}, clear() {} },
};
