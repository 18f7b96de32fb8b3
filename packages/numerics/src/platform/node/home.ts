import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The one folder that Bochner writes to unasked: `BOCHNER_HOME`, or its place in the user's cache. */
export function homeFolder(): string {
  return resolve(process.env.BOCHNER_HOME || envPaths('bochner', { suffix: '' }).cache);
}

/** The private environment, which holds what the machine lacked of JupyterLab and OpenBLAS. */
export function environmentFolder(): string {
  return join(homeFolder(), 'env');
}
