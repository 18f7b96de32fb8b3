import { mlp } from 'bochner';

const unrolled = (layers) =>
  layers.flatMap((layer) =>
    layer.type === 'Repeat' ? Array(layer.times).fill(unrolled(layer.layers)).flat() : [layer],
  );

/** The network of a case, if `mlp` can describe it. */
export function networkOf(described) {
  const layers = unrolled(described);
  const [dense, activation] = layers;
  const alternates =
    layers.length % 2 === 1 &&
    layers.every((layer, index) => JSON.stringify(layer) === JSON.stringify(layers[index % 2]));
  if (
    !alternates ||
    dense.type !== 'Dense' ||
    dense.parameterization !== 'ntk' ||
    !['Erf', 'Relu'].includes(activation.type) ||
    'a' in activation
  )
    return undefined;
  return mlp({
    hiddenLayers: layers.length >> 1,
    activation: activation.type.toLowerCase(),
    weightStd: dense.wStd,
    biasStd: dense.bStd ?? 0,
  });
}
