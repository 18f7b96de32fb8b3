import { join } from 'node:path';
import { ensureEnvironment } from '@bochner/notebook';
import { homeFolder } from '@bochner/numerics/node';

const REQUIREMENTS = {
  'the Python baseline': {
    conda: ['python=3.11', 'jax', 'jaxlib=*=cpu*', 'numpyro', 'scipy', 'statsmodels'],
    pip: ['jax', 'numpyro', 'scipy', 'statsmodels'],
  },
  'the other peers': { conda: ['scikit-learn', 'pandas', 'astropy-base'], pip: ['scikit-learn', 'pandas', 'astropy'] },
  'the readers of files': {
    conda: ['pyarrow', 'openpyxl'],
    pip: ['pyarrow', 'openpyxl'],
  },
  "the kernel's peer": { conda: ['ipykernel'], pip: ['ipykernel'] },
  'the peers of figures': { conda: ['matplotlib-base'], pip: ['matplotlib'] },
};

/** A Python with all the peers, which is installed on first use. */
export const python = (await ensureEnvironment(join(homeFolder(), 'bench'), REQUIREMENTS))('python');
