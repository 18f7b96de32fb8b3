import { readdir, readFile, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { KernelClient } from '../run/client.js';
import type { Notebook } from '../run/notebook-file.js';
import { runNotebook } from '../run/run-notebooks.js';
import type * as Recorder from './recorder.js';
import { withScratch } from './scratch.js';

/** A notebook with its outputs, the calls of loaders that each cell made, and the environment that it left. */
export interface Run {
  notebook: Notebook;
  calls: (Recorder.Call & { cell: number })[];
  environment: Record<string, string>;
}

const RECORDER = fileURLToPath(new URL('./recorder.js', import.meta.url));

async function callRecorder(kernel: KernelClient, name: keyof typeof Recorder, ...args: unknown[]): Promise<void> {
  const code = `require(${JSON.stringify(RECORDER)}).${name}(...${JSON.stringify(args)});`;
  const { reply } = await kernel.request('execute_request', { code, silent: true });
  if (reply.status !== 'ok') throw new Error(`the kernel could not record the notebook's data: ${reply.evalue}`);
}

export async function runAndRecord(path: string, embed: readonly string[]): Promise<Run> {
  const embedded = await Promise.all(embed.map((file) => realpath(file)));
  return withScratch(async (folder) => {
    async function collect<T>(name: string): Promise<T> {
      const text = await readFile(join(folder, name), 'utf8');
      await rm(join(folder, name));
      return JSON.parse(text);
    }
    const calls: Run['calls'] = [];
    const notebook = await runNotebook(path, {
      started: (kernel) => callRecorder(kernel, 'startRecording', folder, embedded),
      async ran(cell) {
        for (const name of await readdir(folder)) calls.push({ ...(await collect<Recorder.Call>(name)), cell });
      },
      finished: (kernel) => callRecorder(kernel, 'recordEnvironment', folder),
    });
    return { notebook, calls, environment: await collect('environment.json') };
  });
}
