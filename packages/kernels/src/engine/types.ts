import type { Block, Examples } from '@bochner/numerics';
import { combination } from '../classical/combination.js';
import { arcCosineType, dotProductType } from '../classical/dot-product.js';
import { pairwiseType } from '../classical/pairwise.js';
import { stationaryType } from '../classical/stationary.js';
import { networkType } from '../network/kernel-type.js';
import type { KernelType, Prepared, Span } from './blocks.js';
import type { KernelDescription } from './description.js';

const TYPES: Record<KernelDescription['type'], KernelType<never, never>> = {
  network: networkType,
  stationary: stationaryType,
  dotProduct: dotProductType,
  arcCosine: arcCosineType,
  pairwise: pairwiseType,
  combination: combination({ prepare, fill }),
} as never;

export function prepare(description: KernelDescription, sets: Examples[]): Prepared {
  return TYPES[description.type].prepare(description as never, sets);
}

export function fill(prepared: Prepared, rows: Span, columns: Span, onDiagonal: boolean): Block[] {
  return TYPES[prepared.type].fill(prepared as never, rows, columns, onDiagonal);
}
