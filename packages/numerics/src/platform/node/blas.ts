import type { Backend } from '../../linalg/backend.js';
import { blasCandidates } from './blas-candidates.js';
import { koffi } from './koffi.js';
import { threads } from './machine.js';

type Routine = (...args: unknown[]) => void;

const ROW_MAJOR = 101;
const LOWER = 122;
const NON_UNIT = 131;
const SIDE = { left: 141, right: 142 };
const flip = (transposed: boolean): number => (transposed ? 112 : 111);

/** OpenBLAS otherwise starts threads as it loads, and they spin on the other cores. */
function loadWithoutThreads(path: string): ReturnType<ReturnType<typeof koffi>['load']> {
  const before = process.env.OPENBLAS_NUM_THREADS;
  process.env.OPENBLAS_NUM_THREADS = '1';
  try {
    return koffi().load(path);
  } finally {
    if (before === undefined) delete process.env.OPENBLAS_NUM_THREADS;
    else process.env.OPENBLAS_NUM_THREADS = before;
  }
}

function bind(path: string): Backend {
  const library = loadWithoutThreads(path);
  // The OpenBLAS that pip installs renames its symbols.
  const prefix = path.includes('scipy_openblas') ? 'scipy_' : '';
  const routine = (name: string, parameters: string): Routine => library.func(`void ${prefix}${name}(${parameters})`);
  const matrix = 'double *, int';
  const gemm = routine('cblas_dgemm', `int, int, int, int, int, int, double, ${matrix}, ${matrix}, double, ${matrix}`);
  const syrk = routine('cblas_dsyrk', `int, int, int, int, int, double, ${matrix}, double, ${matrix}`);
  const trsm = routine('cblas_dtrsm', `int, int, int, int, int, int, int, double, ${matrix}, ${matrix}`);
  // Fortran takes everything by address, then the length of each string.
  const potrf = routine('dpotrf_', 'str, int *, double *, int *, int *, size_t');
  const syevd = routine(
    'dsyevd_',
    'str, str, int *, double *, int *, double *, double *, int *, int *, int *, int *, size_t, size_t',
  );
  const int = (value: number): Int32Array => Int32Array.of(value);

  function extension(name: string, parameters: string): Routine | undefined {
    try {
      return routine(name, parameters);
    } catch {
      return undefined;
    }
  }

  // Our own threads divide the work, and would fight the library's.
  const setThreads = extension('openblas_set_num_threads', 'int') ?? ((): void => {});
  setThreads(1);
  const omatcopy = extension('cblas_domatcopy', `int, int, int, int, double, ${matrix}, ${matrix}`);

  return {
    name: path,
    copy:
      omatcopy &&
      ((from, to, transposed) =>
        omatcopy(ROW_MAJOR, flip(transposed), from.rows, from.columns, 1, from.data, from.stride, to.data, to.stride)),
    product(c, a, b, { scale, keep, transposeA, transposeB }) {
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
    // Fortran's upper triangle is our lower one.
    cholesky(a) {
      const info = int(0);
      potrf('U', int(a.rows), a.data, int(a.stride), info, 1);
      return info[0] === 0;
    },
    eigen(a, values, vectors) {
      const n = a.rows;
      const work = new Float64Array(vectors ? 1 + 70 * n + 2 * n * n : 1 + 70 * n);
      const integers = new Int32Array(3 + 5 * n);
      const info = int(0);
      setThreads(n > 256 ? threads() : 1);
      syevd(
        vectors ? 'V' : 'N',
        'U',
        int(n),
        a.data,
        int(a.stride),
        values,
        work,
        int(work.length),
        integers,
        int(integers.length),
        info,
        1,
        1,
      );
      setThreads(1);
      if (info[0] !== 0) throw new Error(`The eigenproblem did not converge (LAPACK code ${info[0]}).`);
    },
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
