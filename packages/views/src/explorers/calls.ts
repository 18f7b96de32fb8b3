// What the widget, the worker and the copied code all know of a stored network.
import type { Architecture, Call, NetworkSettings } from './explorer.js';

export const WEIGHTED = ['dense', 'conv'] as const;
export const WINDOWED = ['conv', 'avgPool', 'globalAvgPool', 'flatten', 'selfAttention'] as const;
/** The activations that need no options, which an explorer offers. */
export const OFFERED = ['relu', 'leakyRelu', 'gelu', 'abs', 'erf', 'tanh', 'sigmoid', 'sin'] as const;
export const ACTIVATIONS = [...OFFERED, 'abRelu', 'sigmoidLike', 'sign', 'cos', 'rbf', 'exp'] as const;
export const CALLS = [...ACTIVATIONS, ...WINDOWED, 'dense', 'layerNorm', 'dropout', 'parallel'] as const;

export function isAmong(names: readonly string[]): (layer: Call) => boolean {
  return ({ call }) => names.includes(call);
}

/** Every call, those in branches included. */
export function allCalls(calls: readonly Call[]): Call[] {
  return calls.flatMap((call) => [call, ...(call.branches ?? []).flatMap(allCalls)]);
}

export function callsIn({ before, block, after }: Architecture): Call[] {
  return allCalls([...before, ...block, ...after]);
}

/** The architecture with the chosen activation and deviations in every layer that has one. */
export function adjusted(
  { before, block, after }: Architecture,
  { activation, weightStd, biasStd }: NetworkSettings,
): Architecture {
  function adjust(layer: Call): Call {
    if (layer.branches) return { ...layer, branches: layer.branches.map((branch) => branch.map(adjust)) };
    if (activation && isAmong(ACTIVATIONS)(layer)) return { call: activation };
    if (!isAmong(WEIGHTED)(layer)) return layer;
    const chosen = { ...(weightStd !== undefined && { weightStd }), ...(biasStd !== undefined && { biasStd }) };
    return Object.keys(chosen).length > 0 ? { ...layer, options: { ...layer.options, ...chosen } } : layer;
  }
  return { before: before.map(adjust), block: block.map(adjust), after: after.map(adjust) };
}
