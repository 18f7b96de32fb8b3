// A Matérn kernel of any order is a mixture of Gaussians: k(r) = E exp(−ν r²/2G) for G ~ Gamma(ν, 1). That is integrated
// by the trapezoid rule in log G at evenly spaced values of log r², as they are needed, and interpolated between them.

const NODES_PER_UNIT = 256;
const LOWEST = -160;
const HIGHEST = 16;
const CUTOFF = 40;

export class MaternTable {
  #weights: number[] = [];
  readonly #rates: number[] = [];
  /** The value and its slope in log r² at each node. */
  readonly #nodes = new Float64Array(2 * (NODES_PER_UNIT * (HIGHEST - LOWEST) + 2)).fill(NaN);

  constructor(nu: number) {
    const step = Math.min(0.12, 0.4 / Math.sqrt(nu));
    // The log density of t = log(G/ν), less its maximum.
    const logDensity = (t: number): number => nu * (t - Math.expm1(t));
    let first = 0;
    while (logDensity(first) > -CUTOFF) first -= step;
    for (let t = first; t < 0 || logDensity(t) > -CUTOFF; t += step) {
      this.#weights.push(Math.exp(logDensity(t)));
      this.#rates.push(Math.exp(-t) / 2);
    }
    const total = this.#weights.reduce((a, b) => a + b);
    this.#weights = this.#weights.map((weight) => weight / total);
  }

  #ensure(node: number): void {
    if (!Number.isNaN(this.#nodes[2 * node])) return;
    const square = Math.exp(LOWEST + node / NODES_PER_UNIT);
    let [value, slope] = [0, 0];
    this.#weights.forEach((weight, index) => {
      const exponent = Math.min(1e3, square * this.#rates[index]);
      value += weight * Math.exp(-exponent);
      slope -= weight * Math.exp(-exponent) * exponent;
    });
    this.#nodes.set([value, slope / NODES_PER_UNIT], 2 * node);
  }

  /** The correlation at this squared distance, by cubic Hermite interpolation. */
  at(square: number): number {
    const position = (Math.log(square) - LOWEST) * NODES_PER_UNIT;
    if (position < 0) return 1;
    if (position > (HIGHEST - LOWEST) * NODES_PER_UNIT) return 0;
    const node = Math.floor(position);
    this.#ensure(node);
    this.#ensure(node + 1);
    const nodes = this.#nodes;
    const [t, rise] = [position - node, nodes[2 * node + 2] - nodes[2 * node]];
    return (
      nodes[2 * node] +
      t * (rise + (1 - t) * ((1 - t) * (nodes[2 * node + 1] - rise) + t * (rise - nodes[2 * node + 3])))
    );
  }
}
