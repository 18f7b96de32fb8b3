// Derivatives in L²(P), where P puts the same mass on each input. A function there is known by its values at the inputs.
import {
  allocate,
  type ArrayInput,
  block,
  type Block,
  blockOf,
  columnOf,
  describe,
  dot,
  type Examples,
  is,
  NDArray,
  readOptions,
  rowOf,
  toExamples,
} from '@bochner/numerics';
import { centralDifferences } from '../differences.js';
import { FiniteNetwork, inputsFor, type LayerParameters, mapArrays } from '../finite/finite-network.js';
import { LOSS_RULES, type LossOptions, readProblem, type Supervised } from '../problem.js';
import { givenNumber, givenVector } from '../user-values.js';
import { valuesAt, type VectorFunction } from './functions.js';
import { inRange } from './magnitudes.js';

/** A function, a finite network, or its values at the inputs, one a row. */
export type FunctionInput = VectorFunction | FiniteNetwork | ArrayInput;

/** A real function R of functions, from `risk` or `customRisk`. */
export class Risk {
  /** Where P puts its mass. */
  readonly inputs: Examples;
  readonly #evaluate: (values: Block, gradient?: Float64Array) => number;

  /** @internal */
  constructor(inputs: Examples, evaluate: (values: Block, gradient?: Float64Array) => number) {
    [this.inputs, this.#evaluate] = [inputs, evaluate];
  }

  #valuesOf(f: FunctionInput): Block {
    if (typeof f === 'function') return valuesAt('risk: f', f, this.inputs);
    const values = blockOf(f instanceof FiniteNetwork ? f.predict(this.inputs) : toExamples('risk: f', f));
    if (values.rows === this.inputs.shape[0]) return values;
    throw new RangeError(
      `risk: expected a row of values for each of the ${this.inputs.shape[0]} inputs, got ${values.rows}.`,
    );
  }

  /** R[f]. */
  value(f: FunctionInput): number {
    return inRange('risk: the value', this.#evaluate(this.#valuesOf(f)));
  }

  /** The Fréchet derivative ∂R at `f`, by its values at the inputs. With `coordinate`, the derivative in that output alone. */
  derivative(f: FunctionInput, options: { coordinate?: number } = {}): NDArray {
    const values = this.#valuesOf(f);
    const { rows, columns } = values;
    const { coordinate } = readOptions('derivative', options, { coordinate: is.integer(0, columns - 1) });
    const gradient = allocate(rows * columns);
    this.#evaluate(values, gradient);
    const density = inRange(
      'risk: the derivative',
      gradient.map((entry) => rows * entry),
    );
    if (coordinate === undefined) return new NDArray(density, [rows, columns]);
    return new NDArray(columnOf(block(rows, columns, density), coordinate), [rows, 1]);
  }

  /** The mean of f(x) · g(x) over the inputs. */
  innerProduct(f: FunctionInput, g: FunctionInput): number {
    const [a, b] = [this.#valuesOf(f), this.#valuesOf(g)];
    if (a.columns === b.columns) return inRange('innerProduct: the result', dot(a.data, b.data) / a.rows);
    throw new RangeError(`innerProduct: one function has ${a.columns} outputs, and the other ${b.columns}.`);
  }

  /** The chain rule: the derivative of R[f_θ] in each parameter is the inner product of ∂f/∂θ with ∂R. */
  parameterGradient(network: FiniteNetwork): LayerParameters[];
  /** The same for a model of your own, by central differences. */
  parameterGradient(
    model: (parameters: Float64Array, x: Float64Array) => number | ArrayInput,
    parameters: ArrayInput,
  ): Float64Array;
  parameterGradient(
    model: FiniteNetwork | ((parameters: Float64Array, x: Float64Array) => number | ArrayInput),
    parameters?: ArrayInput,
  ): LayerParameters[] | Float64Array {
    if (model instanceof FiniteNetwork) {
      const [trained] = this.inputs.shape;
      const pass = model.pass(inputsFor('parameterGradient: x', model, this.inputs), { trained });
      const { data } = this.derivative(new NDArray(pass.forward(), [trained, model.outputs]));
      const gradient = mapArrays(model.parameters, ({ data, shape }) => new NDArray(allocate(data.length), shape));
      const vectors = gradient.flatMap((layer) => Object.values(layer).map((array) => array.data));
      pass.addGradient(data, vectors, 1 / trained, 0);
      for (const vector of vectors) inRange('parameterGradient: the gradient', vector);
      return gradient;
    }
    if (typeof model !== 'function')
      throw new TypeError(`parameterGradient: expected a finite network or a function, got ${describe(model)}.`);
    const point = givenVector('parameterGradient: parameters', parameters!);
    const at =
      (theta: Float64Array): VectorFunction =>
      (x) =>
        model(theta.slice(), x);
    const direction = this.derivative(at(point));
    return centralDifferences((theta) => this.innerProduct(at(theta), direction), point);
  }
}

/** The empirical risk: the reduced loss of a function on the data. */
export function risk(data: Supervised, options: LossOptions = {}): Risk {
  const { train } = readProblem('risk', data, readOptions('risk', options, LOSS_RULES));
  return new Risk(train.x, ({ data: values, columns }, gradient) => {
    if (columns !== train.y.columns)
      throw new RangeError(`risk: f has ${columns} outputs, but y has ${train.y.columns} columns.`);
    const value = train.loss(values, gradient);
    gradient?.set(gradient.map((entry) => train.weight * entry));
    return value;
  });
}

/** Any risk, given as a function of the values at the inputs `x`, one a row. It is differentiated by central differences. */
export function customRisk(x: ArrayInput, ofValues: (values: Float64Array[]) => number): Risk {
  if (typeof ofValues !== 'function')
    throw new TypeError(`customRisk: expected a function of the values, got ${describe(ofValues)}.`);
  return new Risk(toExamples('customRisk: x', x), ({ data, rows, columns }, gradient) => {
    const value = (flat: Float64Array): number =>
      givenNumber(
        'customRisk: the risk',
        ofValues(Array.from({ length: rows }, (_, row) => rowOf(block(rows, columns, flat), row).slice())),
      );
    gradient?.set(centralDifferences(value, data));
    return value(data);
  });
}
