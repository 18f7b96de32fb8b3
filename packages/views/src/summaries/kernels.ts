import type { GaussianProcess, Kernel, Layer, Network } from '@bochner/kernels';
import { formatNumber } from '../scenes/format.js';
import { counted } from '../wording.js';

const SHOWN_AT_EACH_END = 6;

/** The numbers of a classical kernel, and of the parts of a sum or a product, under the names of its options. */
function parametersOf(description: object): string[] {
  return Object.entries(description).flatMap(([name, value]) => {
    if (name === 'network') return [];
    const numbers = [value].flat();
    if (numbers.length === 0 || numbers.some((number) => typeof number !== 'number'))
      return typeof value === 'object' && value !== null ? parametersOf(value) : [];
    return `${name} ${shortened(numbers.map((number) => formatNumber(number, 3))).join(' ')}`;
  });
}

function shortened(items: string[]): string[] {
  if (items.length <= 2 * SHOWN_AT_EACH_END + 1) return items;
  return [...items.slice(0, SHOWN_AT_EACH_END), '…', ...items.slice(-SHOWN_AT_EACH_END)];
}

function namesOf(layers: readonly Layer[]): string {
  const names = layers.map((layer) => {
    if (layer.type === 'sum') return `parallel(${layer.branches.map((branch) => `[${namesOf(branch)}]`).join(', ')})`;
    return layer.type === 'activation' ? layer.name : layer.type;
  });
  return shortened(names).join(', ');
}

export function describeNetwork({ description: { layers } }: Network): string {
  return `A network of ${counted(layers.length, 'layer')}: ${namesOf(layers)}. Its kernels are .nngp and .ntk.`;
}

export function describeKernel({ name, description }: Kernel): string {
  const parts = description.type === 'network' ? [namesOf(description.network.layers)] : parametersOf(description);
  return `A kernel: ${name}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}. Its matrix is .gram(x).`;
}

export function describeFit({ x, kernel, amplitude, noiseVariance, logEvidence }: GaussianProcess): string {
  const parts = [...parametersOf(kernel.description), ...parametersOf({ amplitude, noiseVariance })];
  return `a Gaussian process on ${counted(x.shape[0], 'example')}, with ${parts.join(', ')}. Log evidence ${logEvidence.toFixed(1)}.`;
}
