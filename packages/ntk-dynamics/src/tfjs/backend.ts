import * as tf from '@tensorflow/tfjs';

type Info = tf.TensorInfo;

/** The WebAssembly back end lacks some kernels, such as the gradient of a convolution's filter. Those run on the plain one. */
function borrowMissingKernels(): void {
  const move = ({ dataId, shape, dtype }: Info, from: tf.KernelBackend, to: tf.KernelBackend): Info => ({
    dataId: to.write(from.readSync(dataId), shape, dtype),
    shape,
    dtype,
  });
  for (const { kernelName, kernelFunc } of tf.getKernelsForBackend('cpu')) {
    if (tf.getKernel(kernelName, 'wasm')) continue;
    tf.registerKernel({
      kernelName,
      backendName: 'wasm',
      kernelFunc({ inputs, attrs }) {
        const [wasm, cpu] = [tf.findBackend('wasm'), tf.findBackend('cpu')];
        const moved = Object.entries(inputs).flatMap(([name, info]) =>
          info ? [[name, move(info, wasm, cpu)] as const] : [],
        );
        const made = kernelFunc({ inputs: Object.fromEntries(moved), attrs, backend: cpu });
        const results = [made].flat().map((info) => move(info, cpu, wasm));
        for (const { dataId } of [...moved.map(([, info]) => info), ...[made].flat()]) cpu.disposeData(dataId);
        return Array.isArray(made) ? results : results[0];
      },
    });
  }
}

async function loadsNative(): Promise<boolean> {
  // Named by a variable, so that neither the compiler nor a bundler looks for it.
  const [native, utilities] = ['@tensorflow/tfjs-node', 'node:util'];
  try {
    // It calls two functions that Node 23 removed.
    const { default: util } = await import(utilities);
    util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
    util.isArray ??= Array.isArray;
    await import(native);
    return await tf.setBackend('tensorflow');
  } catch {
    return false;
  }
}

/** Switches to the native back end if that is installed and loads, and otherwise to WebAssembly. */
export async function chooseBackend(): Promise<void> {
  // Otherwise the plain back end prints an advertisement for the native one.
  tf.enableProdMode();
  if (await loadsNative()) return;
  await import('@tensorflow/tfjs-backend-wasm');
  borrowMissingKernels();
  if (!(await tf.setBackend('wasm'))) await tf.setBackend('cpu');
}
