// Between a network and its stored form. A stored layer is made again by its public function, which checks it.
import * as kernels from '@bochner/kernels';
import { ACTIVATIONS, allCalls, type CALLS, isAmong } from './calls.js';
import { type Architecture, type Call, LIMITS } from './explorer.js';

const LONGEST_BLOCK = 16;
const BLOCKS_TRIED = 50;

// Named one by one, so that a bundler can leave the rest of the package out.
const MAKERS: Record<Exclude<(typeof CALLS)[number], 'parallel'>, (options: never) => kernels.Layer> = {
  abRelu: kernels.abRelu,
  abs: kernels.abs,
  avgPool: kernels.avgPool,
  conv: kernels.conv,
  cos: kernels.cos,
  dense: kernels.dense,
  dropout: kernels.dropout,
  erf: kernels.erf,
  exp: kernels.exp,
  flatten: kernels.flatten,
  gelu: kernels.gelu,
  globalAvgPool: kernels.globalAvgPool,
  layerNorm: kernels.layerNorm,
  leakyRelu: kernels.leakyRelu,
  rbf: kernels.rbfActivation,
  relu: kernels.relu,
  selfAttention: kernels.selfAttention,
  sigmoid: kernels.sigmoid,
  sigmoidLike: kernels.sigmoidLike,
  sign: kernels.sign,
  sin: kernels.sin,
  tanh: kernels.tanh,
};

function layerOf({ call, options, branches }: Call): kernels.Layer {
  if (branches) return kernels.parallel(...branches.map((branch) => branch.map(layerOf)));
  return MAKERS[call as keyof typeof MAKERS](options as never);
}

export function networkOf({ before, block, after }: Architecture, depth: number): kernels.Network {
  return kernels.serial(before.map(layerOf), kernels.repeat(depth, block.map(layerOf)), after.map(layerOf));
}

function activationOptions({ name, activation }: kernels.ActivationLayer): object {
  if (activation.family === 'custom') {
    throw new TypeError(
      `explore: the activation '${name}' is a function of your own, which cannot be sent to the browser. Use a built-in one.`,
    );
  }
  const { a, b, c } = activation as unknown as Record<string, number>;
  const options: Record<string, object> = {
    leakyRelu: { slope: a },
    abRelu: { a, b },
    exp: { a, b },
    rbf: { gamma: (b * b) / 2 },
    cos: { a, b, c: c - Math.PI / 2 },
  };
  return options[name] ?? (['erf', 'tanh', 'sin'].includes(name) ? { a, b, c } : {});
}

function fullCall(layer: Exclude<kernels.Layer, kernels.SumLayer>): { call: string; options: object } {
  if (layer.type === 'aggregate')
    throw new TypeError(
      'explore: a network on graphs cannot be explored. Use its kernels directly, as in net.ntk.gram(x).',
    );
  if (layer.type === 'activation') return { call: layer.name, options: activationOptions(layer) };
  const { type, ...options } = layer;
  const { window: filter, ...others } = options as { window?: unknown };
  return { call: type, options: type === 'conv' ? { filter, ...others } : options };
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The call with only the options that make a difference. */
function callOf(layer: kernels.Layer): Call {
  if (layer.type === 'sum') return { call: 'parallel', branches: layer.branches.map((branch) => branch.map(callOf)) };
  const { call, options } = fullCall(layer);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const whole = layerOf({ call, options: Object.fromEntries(given) });
  const needed = given.filter(([name]) => {
    try {
      return !isSame(whole, layerOf({ call, options: Object.fromEntries(given.filter(([other]) => other !== name)) }));
    } catch {
      return true;
    }
  });
  return needed.length > 0 ? { call, options: Object.fromEntries(needed) } : { call };
}

/** What the kernels see of a layer. Widths count only in the standard parameterisation. */
function signatureOf(call: Call): string {
  return JSON.stringify(call, function (this: { parameterization?: string }, name, value: unknown) {
    if (name === 'width' && !this.parameterization) return undefined;
    return name === 'options' && Object.keys(value as object).join() === 'width' ? undefined : value;
  });
}

function canRepeat(architecture: Architecture, depth: number): boolean {
  try {
    return [1, depth + 1].every((times) => networkOf(architecture, times));
  } catch {
    return false;
  }
}

/** Finds the block with an activation that is repeated most often, and of those the shortest and first. */
export function architectureOf({ description: { layers } }: kernels.Network): {
  architecture: Architecture;
  depth: number;
} {
  if (layers.length > 4 * LIMITS.depth)
    throw new RangeError(`explore: the network has ${layers.length} layers, and the limit is ${4 * LIMITS.depth}.`);
  const calls = layers.map(callOf);
  const signatures = calls.map(signatureOf);
  const runs: { start: number; length: number; depth: number }[] = [];
  for (let length = 1; length <= LONGEST_BLOCK; length++) {
    for (let start = calls.length - length, matching = 0; start >= 0; start--) {
      matching = signatures[start] === signatures[start + length] ? matching + 1 : 0;
      if (allCalls(calls.slice(start, start + length)).some(isAmong(ACTIVATIONS)))
        runs.push({ start, length, depth: 1 + Math.floor(matching / length) });
    }
  }
  runs.sort((a, b) => b.depth - a.depth || a.length - b.length || a.start - b.start);
  for (const { start, length, depth } of runs.slice(0, BLOCKS_TRIED)) {
    const architecture = {
      before: calls.slice(0, start),
      block: calls.slice(start, start + length),
      after: calls.slice(start + depth * length),
    };
    if (canRepeat(architecture, depth)) return { architecture, depth };
  }
  throw new RangeError(
    'explore: the network has no hidden layer that can be repeated. Give it one with an activation.',
  );
}
