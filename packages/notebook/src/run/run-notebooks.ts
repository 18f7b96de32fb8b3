import { access, constants, mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { KERNEL_SPEC, LANGUAGE_INFO } from '../installation.js';
import type { Content } from '../protocol/wire.js';
import { KernelClient } from './client.js';
import { completed, type Notebook, readNotebook, textOf, writeNotebook } from './notebook-file.js';
import { outputsOf } from './outputs.js';

/** Watches a notebook as it runs. */
export interface Observer {
  started(kernel: KernelClient): Promise<void>;
  ran(index: number): Promise<void>;
  finished(kernel: KernelClient): Promise<void>;
}

async function executeCells(notebook: Notebook, kernel: KernelClient, observer?: Observer): Promise<void> {
  const displays = new Map<unknown, Content>();
  await observer?.started(kernel);
  for (const [index, cell] of notebook.cells.entries()) {
    const tags = [cell.metadata?.tags].flat();
    if (cell.cell_type !== 'code' || tags.includes('skip-execution')) continue;
    const code = textOf(cell.source);
    if (code.trim() === '') {
      Object.assign(cell, { outputs: [], execution_count: null });
      continue;
    }
    const where = `cell ${index + 1} (${code.trim().split('\n')[0].slice(0, 60)})`;
    const { reply, published } = await kernel.execute(code).catch((cause: Error) => {
      throw new Error(`in ${where} ${cause.message}`, { cause });
    });
    if (reply.status !== 'ok' && !tags.includes('raises-exception'))
      throw new Error(`${where} failed.\n${(reply.traceback as string[]).join('\n')}`);
    cell.outputs = outputsOf(published, displays);
    cell.execution_count = reply.execution_count;
    await observer?.ran(index);
  }
  await observer?.finished(kernel);
}

/** Runs a notebook in a fresh kernel, in its own folder, and returns it with the new outputs. A failing cell throws. */
export async function runNotebook(path: string, observer?: Observer): Promise<Notebook> {
  const notebook = completed(await readNotebook(path));
  const { kernelspec, language_info } = notebook.metadata ?? {};
  const language = String(kernelspec?.language ?? language_info?.name ?? 'typescript').toLowerCase();
  if (!['typescript', 'javascript'].includes(language))
    throw new Error(`this notebook is in ${language}, and Bochner runs TypeScript.`);
  const kernel = await KernelClient.start(dirname(resolve(path)));
  await executeCells(notebook, kernel, observer).finally(() => kernel.close());
  return { ...notebook, metadata: { ...notebook.metadata, kernelspec: KERNEL_SPEC, language_info: LANGUAGE_INFO } };
}

/** Runs each notebook, saves those that pass to `out` if it is given, and says whether all passed. */
export async function runNotebooks(paths: readonly string[], out?: string): Promise<boolean> {
  const names = paths.map((path) => basename(path));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (out && repeated)
    throw new Error(`two notebooks are named ${repeated}, and one would overwrite the other in ${out}.`);
  if (out) {
    // A long run must not end with nowhere to go.
    await mkdir(out, { recursive: true })
      .then(() => access(out, constants.W_OK))
      .catch((cause) => Promise.reject(new Error(`${out} is not a folder that you can write to.`, { cause })));
  }
  let passed = true;
  for (const path of paths) {
    const start = performance.now();
    try {
      const notebook = await runNotebook(path);
      if (out) await writeNotebook(join(out, basename(path)), notebook);
      console.log(`${path}: ran in ${((performance.now() - start) / 1000).toFixed(1)} s`);
    } catch (error) {
      console.error(`${path}: ${(error as Error).message}`);
      passed = false;
    }
  }
  return passed;
}
