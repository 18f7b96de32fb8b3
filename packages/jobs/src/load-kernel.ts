import { readTable } from '@bochner/datasets';
import { type Kernel, precomputed } from '@bochner/kernels';

/** The square matrix in a file, as a kernel whose inputs are row numbers from 0. It must fit in memory three times. */
export async function loadKernel(path: string): Promise<Kernel> {
  return precomputed((await readTable(path)).x);
}
