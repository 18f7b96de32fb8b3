import { afterAll } from 'vitest';
import { KernelClient } from '../../packages/notebook/dist/run/client.js';
import { outputsOf } from '../../packages/notebook/dist/run/outputs.js';

/** A kernel for the tests of one file. */
export async function startKernel(folder) {
  const kernel = await KernelClient.start(folder);
  afterAll(() => kernel.close());
  const outputs = async (code) => outputsOf((await kernel.execute(code)).published);
  return {
    kernel,
    outputs,
    /** All that a cell shows, as text. */
    valueOf: async (code) =>
      (await outputs(code)).map((output) => output.data?.['text/plain'] ?? output.evalue ?? output.text).join(),
    /** Runs a cell, and interrupts it once it publishes a message of this type. */
    interruptAt(type, code) {
      let sent;
      return kernel.execute(code, ({ header }) => {
        if (header.msg_type === type) sent ??= kernel.request('interrupt_request', {}, 'control');
      });
    },
  };
}
