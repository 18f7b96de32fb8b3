import { addScaled, copyOf, type Examples } from '@bochner/numerics';
import {
  cloneOf,
  FiniteNetwork,
  type GradientFactors,
  type LayerParameters,
  type Pass,
  requireFiniteNetwork,
  vectorsOf,
} from './finite-network.js';
import { Tangent } from './tangent.js';

class LinearizedNetwork extends FiniteNetwork {
  readonly origin: FiniteNetwork;

  constructor(origin: FiniteNetwork, parameters: readonly LayerParameters[]) {
    super({ ...origin, name: `${origin.name}, linearised` }, parameters);
    this.origin = origin;
  }

  pass(x: Examples): Pass {
    const start = this.origin.pass(x).forward();
    const tangent = new Tangent(this.origin, x);
    const [moving, origins] = [this, this.origin].map(vectorsOf);
    const move = moving.map(copyOf);
    return {
      moving,
      forward() {
        move.forEach((values, index) => {
          values.set(moving[index]);
          addScaled(values, -1, origins[index]);
        });
        const outputs = tangent.push(move);
        addScaled(outputs, 1, start);
        return outputs;
      },
      addGradient: (...request) => tangent.pull(...request),
      snapshot: () => cloneOf(this),
    };
  }

  gradients(x: Examples): GradientFactors[] {
    return this.origin.gradients(x);
  }

  withParameters(parameters: readonly LayerParameters[]): FiniteNetwork {
    return new LinearizedNetwork(this.origin, parameters);
  }
}

/** The first-order expansion of `network` about its present parameters. It trains like any other, and its NTK stays fixed. */
export function linearize(network: FiniteNetwork): FiniteNetwork {
  const origin = cloneOf(requireFiniteNetwork('linearize', network));
  return new LinearizedNetwork(origin, cloneOf(origin).parameters);
}
