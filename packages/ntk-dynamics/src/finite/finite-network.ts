import {
  type ArrayInput,
  block,
  type Block,
  describe,
  type Examples,
  NDArray,
  type Random,
  requireFinite,
  type Result,
  sharedCopyOf,
  sizeOf,
  tabulate,
  toExamples,
  withProgress,
  zeros,
} from '@bochner/numerics';

// So many examples are predicted together, which bounds the memory of the hidden layers.
const ROWS_AT_ONCE = 1536;

/** One layer's arrays by name. A dense layer has `weights` of shape [inputs, width], and `bias`. */
export type LayerParameters = Readonly<Record<string, NDArray>>;

/**
 * The derivatives of the outputs in some parameters. `delta` has a row for each example and output. With an `input`, they
 * are a dense layer's: weightScale · input ⊗ delta in its weights, and biasScale · delta in its bias. Without one, they
 * are biasScale · delta in one array.
 */
export interface GradientFactors {
  layer: number;
  delta: Block;
  /** Gives, once, a row for each example with the inner products that its rows of `delta` have when they are put end to end. */
  narrowDelta?(): Block | undefined;
  input?: Block;
  weightScale: number;
  biasScale: number;
}

/** A network bound to some inputs, so that every step can use the same buffers. */
export interface Pass {
  /** The parameters that it reads, which an optimiser changes in place. */
  moving: Float64Array[];
  /** The outputs, valid until the next call. */
  forward(): Float64Array;
  /** into ← keep · into + scale · Jᵀ slopes, at the last forward pass. `slopes` covers the trained examples. */
  addGradient(slopes: Float64Array, into: Float64Array[], scale: number, keep: number): void;
  /** Binds it to as many other inputs, where that is cheaper than a new pass. */
  replaceInputs?(x: Examples): void;
  /** A copy of the network as it is now. */
  snapshot(): FiniteNetwork;
}

export interface PassOptions {
  /** How many of the first examples are trained on. */
  trained?: number;
  /** Set if all steps are combinations of this pass's gradients, which allows a cheaper basis for the parameters. */
  isOnlyPass?: boolean;
  /** Set if `replaceInputs` is wanted. */
  isReused?: boolean;
  /** Switches dropout on. */
  noise?: Random;
}

export interface Signature {
  /** What a legend calls it. */
  name: string;
  inputShape: readonly number[];
  outputs: number;
}

/** A network of finite width with its parameters. Training gives a new one. */
export abstract class FiniteNetwork implements Result<'finiteNetwork'>, Signature {
  readonly kind = 'finiteNetwork';
  readonly version = 1;
  readonly warnings: readonly string[] = [];
  readonly name: string;
  readonly inputShape: readonly number[];
  readonly outputs: number;
  readonly parameters: readonly LayerParameters[];

  /** @internal */
  constructor({ name, inputShape, outputs }: Signature, parameters: readonly LayerParameters[]) {
    [this.name, this.inputShape, this.outputs, this.parameters] = [name, inputShape, outputs, parameters];
  }

  /** The outputs (logits, for a classifier), one example a row. */
  predict(x: ArrayInput): NDArray {
    const inputs = inputsFor('predict: x', this, x);
    const [rows] = inputs.shape;
    const outputs = zeros([rows, this.outputs]);
    const passOn = batchPasses(this);
    withProgress('Predicting', (report) => {
      for (let top = 0; top < rows; top += ROWS_AT_ONCE) {
        report(top / rows);
        const batch = inputs.pick(tabulate(Math.min(ROWS_AT_ONCE, rows - top), (row) => top + row));
        outputs.data.set(passOn(batch).forward(), top * this.outputs);
      }
    });
    requireFinite('predict: the network overflows; its output', outputs);
    return outputs;
  }

  /** Rows whose inner products are the empirical NNGP. @internal */
  features(x: Examples, noise?: Random): Block {
    const outputs = this.pass(x, { noise }).forward();
    return block(
      x.shape[0],
      this.outputs,
      outputs.map((value) => value / Math.sqrt(this.outputs)),
    );
  }

  /** @internal */
  abstract pass(x: Examples, options?: PassOptions): Pass;
  /** @internal */
  abstract gradients(x: Examples, noise?: Random): GradientFactors[];
  /** The same network with other parameters of the same shapes. @internal */
  abstract withParameters(parameters: readonly LayerParameters[]): FiniteNetwork;
}

/** A function that gives a pass on a batch. Batches of one size share their buffers. */
export function batchPasses(
  network: FiniteNetwork,
  { isTrained = false, noise }: { isTrained?: boolean; noise?: Random } = {},
): (x: Examples) => Pass {
  const passes = new Map<number, Pass>();
  return (x) => {
    const [rows] = x.shape;
    const kept = passes.get(rows);
    const options = { trained: isTrained ? rows : undefined, noise, isReused: true };
    if (kept?.replaceInputs) kept.replaceInputs(x);
    else passes.set(rows, network.pass(x, options));
    return passes.get(rows)!;
  };
}

export function requireFiniteNetwork(caller: string, network: FiniteNetwork): FiniteNetwork {
  if (network instanceof FiniteNetwork) return network;
  throw new TypeError(
    `${caller}: expected a finite network, got ${describe(network)}. Make one with initialize(net, { inputShape, width }), or with fromTfjs.`,
  );
}

export function inputsFor(name: string, { inputShape }: Signature, input: ArrayInput): Examples {
  const x = toExamples(name, input);
  const shape = x.shape.slice(1);
  const squeezed = (sizes: readonly number[]): string => sizes.filter((size) => size > 1).join();
  // Flat rows fit any shape of their size, but channels first must not pass for channels last.
  const isFlat = shape.length === 1 || inputShape.length === 1;
  if (isFlat ? sizeOf(shape) === sizeOf(inputShape) : squeezed(shape) === squeezed(inputShape)) return x;
  throw new RangeError(
    `${name}: the network takes examples of shape [${inputShape.join(', ')}], got [${shape.join(', ')}]. Give one example a row.`,
  );
}

/** The storage of all the parameters, in order. */
export function vectorsOf({ parameters }: FiniteNetwork): Float64Array[] {
  return parameters.flatMap((layer) => Object.values(layer).map(({ data }) => data));
}

export function mapArrays<From, To>(
  layers: readonly Readonly<Record<string, From>>[],
  map: (array: From) => To,
): Record<string, To>[] {
  return layers.map((layer) => Object.fromEntries(Object.entries(layer).map(([name, array]) => [name, map(array)])));
}

/** A copy that every thread can reach. */
export function sharedArray({ data, shape }: NDArray): NDArray {
  return new NDArray(sharedCopyOf(data), shape);
}

/** A copy whose parameters every thread can change. */
export function cloneOf(network: FiniteNetwork): FiniteNetwork {
  return network.withParameters(mapArrays(network.parameters, sharedArray));
}
