import type { ArcCosine, DotProduct } from '../classical/dot-product.js';
import type { Combination } from '../classical/combination.js';
import type { Pairwise } from '../classical/pairwise.js';
import type { Stationary } from '../classical/stationary.js';
import type { NetworkKernel } from '../network/kernel-type.js';

/** A kernel as JSON, unless it holds a function or a matrix of the user's. */
export type KernelDescription = NetworkKernel | Stationary | DotProduct | ArcCosine | Pairwise | Combination;
