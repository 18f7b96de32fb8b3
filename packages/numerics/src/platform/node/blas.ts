import type { Backend } from '../../linalg/backend.js';
import { blasCandidates } from './blas-candidates.js';
import { koffi } from './koffi.js';
import { bindLapack, type Finder, type Routine } from './lapack.js';

const ROW_MAJOR = 101;
const LOWER = 122;
const NON_UNIT = 131;
const SIDE = { left: 141, right: 142 };
const flip = (transposed: boolean): number => (transposed ? 112 : 111);

// OpenBLAS otherwise starts threads as it loads, and after each call they spin on the other cores for 2²⁶ cycles or more.
const QUIET_THREADS = { OPENBLAS_NUM_THREADS: '1', OPENBLAS_THREAD_TIMEOUT: '20' };

function loadWithoutThreads(path: string): ReturnType<ReturnType<typeof koffi>['load']> {
  const before = Object.keys(QUIET_THREADS).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, QUIET_THREADS);
  try {
    return koffi().load(path);
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

function bind(path: string): Backend {
  const library = loadWithoutThreads(path);
  // The OpenBLAS that pip installs renames its symbols.
  const prefix = path.includes('scipy_openblas') ? 'scipy_' : '';
  const routine = (name: string, parameters: string): Routine => library.func(`void ${prefix}${name}(${parameters})`);
  const matrix = 'double *, int';
  const gemm = routine('cblas_dgemm', `int, int, int, int, int, int, double, ${matrix}, ${matrix}, double, ${matrix}`);
  const gemv = routine('cblas_dgemv', `int, int, int, int, double, ${matrix}, ${matrix}, double, ${matrix}`);
  const syrk = routine('cblas_dsyrk', `int, int, int, int, int, double, ${matrix}, double, ${matrix}`);
  const trsm = routine('cblas_dtrsm', `int, int, int, int, int, int, int, double, ${matrix}, ${matrix}`);
  const axpy = routine('cblas_daxpy', `int, double, ${matrix}, ${matrix}`);
  const dot = library.func(`double ${prefix}cblas_ddot(int, ${matrix}, ${matrix})`);
  const find: Finder = (name, parameters) => {
    try {
      return library.func(prefix + name, 'void', parameters);
    } catch {
      return undefined;
    }
  };

  // Our own threads divide the work, and would fight the library's.
  const setThreads = find('openblas_set_num_threads', ['int']) ?? ((): void => {});
  setThreads(1);
  const omatcopy = find('cblas_domatcopy', `int, int, int, int, double, ${matrix}, ${matrix}`.split(', '));

  return {
    name: path,
    copy:
      omatcopy &&
      ((from, to, transposed) =>
        omatcopy(ROW_MAJOR, flip(transposed), from.rows, from.columns, 1, from.data, from.stride, to.data, to.stride)),
    dot: (a, b) => dot(a.length, a, 1, b, 1),
    addScaled: (target, scale, source) => axpy(source.length, scale, source, 1, target, 1),
    product(c, a, b, { scale, keep, transposeA, transposeB }) {
      if (c.columns === 1)
        return gemv(
          ROW_MAJOR,
          flip(transposeA),
          a.rows,
          a.columns,
          scale,
          a.data,
          a.stride,
          b.data,
          transposeB ? 1 : b.stride,
          keep,
          c.data,
          c.stride,
        );
      const depth = transposeA ? a.rows : a.columns;
      gemm(
        ROW_MAJOR,
        flip(transposeA),
        flip(transposeB),
        c.rows,
        c.columns,
        depth,
        scale,
        a.data,
        a.stride,
        b.data,
        b.stride,
        keep,
        c.data,
        c.stride,
      );
    },
    rankUpdate(c, a, { scale, keep, transposeA }) {
      syrk(
        ROW_MAJOR,
        LOWER,
        flip(transposeA),
        c.rows,
        transposeA ? a.rows : a.columns,
        scale,
        a.data,
        a.stride,
        keep,
        c.data,
        c.stride,
      );
    },
    solveTriangular(lower, b, { side, transpose }) {
      trsm(
        ROW_MAJOR,
        SIDE[side],
        LOWER,
        flip(transpose),
        NON_UNIT,
        b.rows,
        b.columns,
        1,
        lower.data,
        lower.stride,
        b.data,
        b.stride,
      );
    },
    ...bindLapack(find, setThreads),
  };
}

/** The machine's BLAS and LAPACK, if it has them. `BOCHNER_BLAS` names a library, or is `none`. */
export function loadBlas(): Backend | undefined {
  const setting = process.env.BOCHNER_BLAS;
  if (setting === 'none') return undefined;
  for (const path of setting ? [setting] : blasCandidates()) {
    try {
      return bind(path);
    } catch (cause) {
      if (setting) {
        const reason = (cause as Error).message;
        throw new Error(`BOCHNER_BLAS must be 'none' or a library with BLAS and LAPACK, got '${setting}': ${reason}`, {
          cause,
        });
      }
    }
  }
  return undefined;
}
