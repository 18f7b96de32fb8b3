import * as bochner from 'bochner';

const weights = ({ width, wStd, bStd, parameterization }) => ({
  width,
  weightStd: wStd,
  biasStd: bStd ?? undefined,
  parameterization,
});
const shaped =
  (make) =>
  ({ a, b, c }) =>
    make({ a, b, c });

const LAYERS = {
  Dense: (layer) => bochner.dense(weights(layer)),
  Conv: (layer) =>
    bochner.conv({
      ...weights(layer),
      filter: layer.filter,
      strides: layer.strides,
      padding: layer.padding.toLowerCase(),
    }),
  AvgPool: ({ window, strides, padding }) => bochner.avgPool({ window, strides, padding: padding.toLowerCase() }),
  GlobalAvgPool: bochner.globalAvgPool,
  Flatten: bochner.flatten,
  LayerNorm: ({ eps }) => bochner.layerNorm({ epsilon: eps }),
  Dropout: ({ keep }) => bochner.dropout({ keep }),
  Aggregate: bochner.aggregate,
  GlobalSelfAttention: (layer) =>
    bochner.selfAttention({
      mechanism: layer.mechanism.toLowerCase(),
      scaling: layer.linearScaling ? 'linear' : 'sqrt',
      queryStd: layer.wQueryStd,
      keyStd: layer.wKeyStd,
      valueStd: layer.wValueStd,
      outputStd: layer.wOutStd,
      biasStd: layer.bStd ?? undefined,
    }),
  Sum: ({ branches }) => bochner.parallel(...branches.map(layersOf)),
  Repeat: ({ times, layers }) => bochner.repeat(times, layersOf(layers)),
  Relu: bochner.relu,
  LeakyRelu: ({ alpha }) => bochner.leakyRelu({ slope: alpha }),
  Abs: bochner.abs,
  ABRelu: ({ a, b }) => bochner.abRelu({ a, b }),
  Erf: shaped(bochner.erf),
  Sin: shaped(bochner.sin),
  Cos: shaped(bochner.cos),
  Tanh: shaped(bochner.tanh),
  Exp: ({ a, b }) => bochner.exp({ a, b }),
  Rbf: ({ gamma }) => bochner.rbfActivation({ gamma }),
  Gelu: bochner.gelu,
  Sign: bochner.sign,
  Sigmoid: bochner.sigmoid,
  Sigmoid_like: bochner.sigmoidLike,
};

function layersOf(layers) {
  return layers.map((layer) => LAYERS[layer.type](layer));
}

export const networkOf = (layers) => bochner.serial(layersOf(layers));
