// LAPACK is Fortran: it takes everything by address, and then the length of each string. Its matrices are the transposes
// of ours, so its upper triangle is our lower one.
import { allocate } from '../../arrays/allocate.js';
import type { Backend } from '../../linalg/backend.js';

export type Routine = (...args: unknown[]) => void;

/** The library's routine of this name, with parameters of these types, if it has one. */
export type Finder = (name: string, parameters: string[]) => Routine | undefined;

type Argument = string | number | Float64Array | Int32Array;

// dsytrd takes its panels' width from the workspace that it is given, and narrow ones are a fifth quicker than its 32.
const PANEL = 8;
const THREADS_FROM = 400;

/** `signature` has a letter for each argument before `info`: s for a string, i for integers and d for doubles. */
function fortran(find: Finder, name: string, signature: string): (...args: Argument[]) => number {
  const lengths = [...signature].filter((letter) => letter === 's').map(() => 1);
  const types = { s: 'str', i: 'int *', d: 'double *' };
  const parameters = [...[...`${signature}i`].map((letter) => types[letter as 's']), ...lengths.map(() => 'size_t')];
  // Since macOS 13.3 Accelerate has a current LAPACK under the first spelling. The second is there that of 2009.
  const routine = find(`${name}$NEWLAPACK`, parameters) ?? find(`${name}_`, parameters);
  if (!routine) throw new Error(`it has no ${name}.`);
  const info = new Int32Array(1);
  return (...args) => {
    routine(...args.map((value) => (typeof value === 'number' ? Int32Array.of(value) : value)), info, ...lengths);
    if (info[0] < 0) throw new Error(`LAPACK's ${name} refused its argument ${-info[0]}.`);
    return info[0];
  };
}

/** A build with 64-bit integers has the same symbols, and would misread every size. */
function requireNarrowIntegers(find: Finder): void {
  const version = [0, 0, 0].map(() => Int32Array.of(-1, -1));
  find('ilaver_', ['int *', 'int *', 'int *'])?.(...version);
  if (version[0][1] !== -1) throw new Error('it is built for 64-bit integers. Use the usual build, with 32-bit ones.');
}

export function bindLapack(
  find: Finder,
  setThreads: (count: number) => void,
): Pick<Backend, 'cholesky' | 'tridiagonalize' | 'tridiagonalVectors'> {
  requireNarrowIntegers(find);
  const potrf = fortran(find, 'dpotrf', 'sidi');
  const sytrd = fortran(find, 'dsytrd', 'sididdddi');
  const stedc = fortran(find, 'dstedc', 'sidddidiii');

  /** These calls cannot be divided among our own threads, which rest meanwhile. */
  function onThreads(threads: number, size: number, call: () => number): number {
    if (threads === 1 || size < THREADS_FROM) return call();
    setThreads(threads);
    try {
      return call();
    } finally {
      setThreads(1);
    }
  }

  return {
    // OpenBLAS's own dpotrf lets NaN pass, which then reaches the last pivot.
    cholesky: ({ data, rows, stride }) => potrf('U', rows, data, stride) === 0 && data[(rows - 1) * (stride + 1)] > 0,
    tridiagonalize({ data, rows, stride }, { diagonal, beside }, scales, threads) {
      const work = new Float64Array(PANEL * rows);
      onThreads(threads, rows, () => sytrd('L', rows, data, stride, diagonal, beside, scales, work, work.length));
    },
    tridiagonalVectors({ diagonal, beside }, { data, rows, stride }, threads) {
      // The sizes that dstedc documents, which are also those that a query gives.
      const [work, integers] = [allocate(1 + 4 * rows + rows * rows), new Int32Array(3 + 5 * rows)];
      const info = onThreads(threads, rows, () =>
        stedc('I', rows, diagonal, beside, data, stride, work, work.length, integers, integers.length),
      );
      if (info > 0) throw new Error(`The eigenproblem did not converge (LAPACK code ${info}).`);
    },
  };
}
