import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFolder } from './home.js';

const IN_CONDA = ['lib/libopenblas.so.0', 'lib/libopenblas.0.dylib', 'Library/bin/openblas.dll'];
const ON_SYSTEM: Record<string, string[]> = {
  darwin: ['/System/Library/Frameworks/Accelerate.framework/Accelerate'],
  win32: ['openblas.dll', 'libopenblas.dll'],
  linux: ['libopenblas.so.0', 'libflexiblas.so.3'],
};

function entries(folder: string, pattern: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function inWheel(environment: string): string[] {
  return [join(environment, 'Lib'), ...entries(join(environment, 'lib'), /^python3/)].flatMap((python) =>
    entries(join(python, 'site-packages/scipy_openblas32/lib'), /^libscipy_openblas.*\.(so|dylib|dll)$/),
  );
}

/** Libraries that may hold a tuned BLAS and LAPACK, best first. The reference BLAS is left out: ours is faster. */
export function blasCandidates(): string[] {
  const { CONDA_PREFIX } = process.env;
  const environments = [environmentFolder(), ...(CONDA_PREFIX ? [CONDA_PREFIX] : [])];
  const files = environments.flatMap((folder) => [...IN_CONDA.map((file) => join(folder, file)), ...inWheel(folder)]);
  return [...files.filter((file) => existsSync(file)), ...(ON_SYSTEM[process.platform] ?? [])];
}
