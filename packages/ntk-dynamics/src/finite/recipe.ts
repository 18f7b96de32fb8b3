// A finite network as data, and back, for saved results.
import { type Layer, Network } from '@bochner/kernels';
import { NDArray } from '@bochner/numerics';
import { DenseNetwork } from './dense-network.js';
import { type FiniteNetwork, type LayerParameters, mapArrays } from './finite-network.js';
import { initialize } from './initialize.js';
import { linearize } from './linearize.js';

type Architecture = { layers: readonly Layer[]; width?: number };

export type NetworkRecipe = {
  inputShape: readonly number[];
  parameters: readonly LayerParameters[];
} & (Architecture | { origin: FiniteNetwork });

/** Nothing, for a model whose code is the user's own. */
export function networkRecipeOf(network: FiniteNetwork): NetworkRecipe | undefined {
  const { inputShape, parameters, origin, recipe } = network as FiniteNetwork & {
    origin?: FiniteNetwork;
    recipe?: Architecture;
  };
  const making = network instanceof DenseNetwork ? { layers: network.layers } : origin ? { origin } : recipe;
  return making && { ...making, inputShape, parameters };
}

export function networkFromRecipe(recipe: NetworkRecipe): FiniteNetwork {
  const { inputShape, parameters } = recipe;
  if ('layers' in recipe && recipe.width === undefined)
    return initialize(new Network(recipe.layers), {
      inputShape,
      parameters: parameters as { weights: NDArray; bias: NDArray }[],
    });
  const fresh =
    'origin' in recipe
      ? linearize(recipe.origin)
      : initialize(new Network(recipe.layers), { inputShape, width: recipe.width });
  const shapesOf = (layers: readonly LayerParameters[]): string =>
    JSON.stringify(mapArrays(layers, (array) => array instanceof NDArray && array.shape));
  if (shapesOf(parameters) !== shapesOf(fresh.parameters))
    throw new RangeError('the parameters do not fit the layers.');
  return fresh.withParameters(parameters);
}
