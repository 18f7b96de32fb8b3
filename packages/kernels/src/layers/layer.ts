import { sizeOf } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';

/** What is known of the values between two layers. Sizes are known only once there are inputs. */
export interface Signal {
  /** The extent along each axis of space: [] for vectors, and undefined while nothing has told. */
  space?: readonly number[];
  channels?: number;
  /** Whether each value is normal in the wide limit, as an activation needs. */
  isGaussian: boolean;
  /** Whether the values have had weights of their own since the branch began, and no activation after them. */
  isFresh: boolean;
}

/** One operation on covariances. It is plain data, so that it reaches workers. */
export interface Step {
  op: string;
}

/** The place of one layer in a network that is being compiled for inputs of a known shape. */
export interface Site {
  input: Signal;
  output: Signal;
  /** Whether the covariances between different positions are kept here. */
  isFull: boolean;
  /** The step before, which may be able to take this layer's work on. */
  previous?: Step;
  /** A number under which each input's terms or tables for a step are kept. */
  newSlot(): number;
}

/** One kind of layer. */
export interface LayerType<Own> {
  /** What comes out. It throws a `Misplaced` if the layer makes no sense here. */
  output(layer: Own, input: Signal): Signal;
  /** Whether it reads the covariances between different positions (true), or drops them (false). Most pass them on. */
  needsFull?: boolean;
  steps(layer: Own, site: Site): Step[];
  /** How to run the steps that it makes. */
  runners?: Record<string, (step: never, pass: Pass) => void>;
}

const types = new Map<unknown, LayerType<never>>();

/** Says how the layers behave that the public function `make` gives. Their `type` must be that function's exported name. */
export function defineLayer<Own>(make: (options: never) => Own, type: LayerType<Own>): void {
  types.set(make, type);
}

export function typeMadeBy(make: unknown): LayerType<never> {
  return types.get(make)!;
}

/** Says what is wrong with a layer and how to mend it. The network adds which layer it is. */
export class Misplaced extends RangeError {}

export function positionsOf({ space = [] }: Signal): number {
  return sizeOf(space);
}

/** For a layer that needs positions to work on. */
export function requireSpace({ space }: Signal, axes?: number): readonly number[] | undefined {
  if (space?.length === 0)
    throw new Misplaced(
      'needs positions, but gets vectors. Put it before flatten() or globalAvgPool(), and give examples the shape [positions…, channels].',
    );
  if (space && axes && space.length !== axes && !space.includes(UNKNOWN_AXES)) {
    throw new Misplaced(
      `works along ${axes} ${axes === 1 ? 'axis' : 'axes'}, but its input has ${space.length}. Channels come last.`,
    );
  }
  return space;
}

/** Stands in `space` for any number of axes of any size. A size alone that is not known yet is NaN. */
export const UNKNOWN_AXES = -1;
