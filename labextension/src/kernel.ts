import type { JupyterFrontEnd } from '@jupyterlab/application';
import { type Kernel, KernelMessage } from '@jupyterlab/services';

export const KERNEL_NAME = 'bochner';

export async function requireKernel({ serviceManager: { kernelspecs } }: JupyterFrontEnd): Promise<void> {
  if (!kernelspecs.specs?.kernelspecs[KERNEL_NAME]) await kernelspecs.refreshSpecs();
  if (!kernelspecs.specs?.kernelspecs[KERNEL_NAME])
    throw new Error('This Jupyter has no Bochner kernel. Run "npx bochner install" in a terminal.');
}

/** Runs code outside of any cell, and gives what it printed. */
export async function printedBy(kernel: Kernel.IKernelConnection, code: string): Promise<string> {
  let printed = '';
  const request = kernel.requestExecute({ code, store_history: false });
  request.onIOPub = (message) => void (KernelMessage.isStreamMsg(message) && (printed += message.content.text));
  const { content } = await request.done;
  if (content.status === 'ok') return printed;
  throw new Error(content.status === 'error' ? content.evalue : 'The kernel gave up.');
}
