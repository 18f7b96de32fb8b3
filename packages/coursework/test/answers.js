// For each automatically marked answer: `right` is written differently from the solution, and each of `wrong` is a plausible
// mistake, with the share of the points that it earns and the feedback that it gets.
const LOGISTIC = (mean, ridge) => `
  return theta.map((value, j) => {
    let total = 0;
    for (let i = 0; i < X.length; i++) total += (1 / (1 + Math.exp(-dot(X[i], theta))) - (y[i] + 1) / 2) * X[i][j];
    return total ${mean} + ${ridge};
  });`;

const EVOLVE = (remainder) => `
  const { values, vectors } = eigen(gram(points));
  const alpha = vectors.map((u) => dot(u, solve(gram(points), points.map(f0))));
  const modes = vectors.map((u, i) => alpha[i] * dot(u, points.map((point) => kernel(point, x))));
  return ${remainder} + dot(modes, values.map((rate) => Math.exp(-rate * t)));`;

const NEXT_KERNEL = (gain, left = 'u', right = 'v') => `
  const slope = (z) => 1 - Math.tanh(z) ** 2;
  return A.map((p, i) => A.map((q, j) => {
    let total = 0;
    for (const r of range(u.length)) for (const s of range(u.length)) total += p[r] * slope(${left}[r]) * below[r][s] * slope(${right}[s]) * q[s];
    const own = weightStd ** 2 * dot(u.map(Math.tanh), v.map(Math.tanh)) / u.length + biasStd ** 2;
    return ${gain} * total + (i === j ? own : 0);
  }));`;

const NETWORK_KERNEL = (activate) => `
  const last = layers.at(-1), before = layers.slice(0, -1);
  if (before.length === 0) return firstKernel(x, y, last.A.length, weightStd, biasStd);
  const z = (input) => before.reduce((h, layer, index) => affine(index ? ${activate} : h, layer, weightStd, biasStd), input);
  return nextKernel(networkKernel(x, y, before, weightStd, biasStd), z(x), z(y), last.A, weightStd, biasStd);`;

const POSTERIOR_MEAN = (lag, ridge) => `
  const A = range(order).map((i) => range(order).map((j) => (i === j ? ${ridge} : 0))), b = range(order).fill(0);
  const lagged = (t, k) => x[${lag}];
  for (let t = order; t < x.length; t++) for (const i of range(order)) {
    b[i] += lagged(t, i) * x[t];
    for (const j of range(order)) A[i][j] += lagged(t, i) * lagged(t, j);
  }
  return solve(A, b);`;

const DENSITY = (numerator) => `
  const [c, s] = [Math.cos(2 * Math.PI * f / fs), -Math.sin(2 * Math.PI * f / fs)];
  const [re, im] = a.reduceRight(([re, im], ak) => [(re + ak) * c - im * s, (re + ak) * s + im * c], [0, 0]);
  return ${numerator} / Math.hypot(1 - re, im) ** 2;`;

const FINITE_KERNEL = (parts) => `
  const gradient = (input) => W.flatMap((w, j) => {
    const u = dot(w, input) / Math.sqrt(input.length);
    const [second, first] = [Math.max(0, u), input.map((entry) => (u > 0 ? a[j] * entry / Math.sqrt(input.length) : 0))];
    return ${parts};
  });
  return dot(gradient(x), gradient(z)) / W.length;`;

const INFINITE_KERNEL = (angle, chance) => `
  const angle = ${angle}, d = x.length;
  return norm(x) * norm(z) / (2 * Math.PI * d) * (Math.sin(angle) + (Math.PI - angle) * Math.cos(angle)) + dot(x, z) / d * ${chance};`;
const SAFE_ANGLE = '2 * Math.asin(Math.min(1, norm(x.map((value, i) => value / norm(x) - z[i] / norm(z))) / 2))';

const JACOBIAN = (inner) => `
  const s = 1 / Math.cosh(theta[1] * x + theta[3]) ** 2;
  return transpose([[Math.sin(theta[1] * x), 0], [theta[0] * Math.cos(theta[1] * x) * x, theta[2] * s ${inner}], [0, Math.tanh(theta[1] * x + theta[3])], [0, theta[2] * s]]);`;

const SOFTMAX = (factor) => `
  return f.map((row, i) => row.map((z, j) => ${factor} * (1 / sum(row.map((other) => Math.exp(other - z))) - Number(labels[i] === j))));`;

export const ANSWERS = {
  'preconditioned-flow': {
    gradient: {
      right: LOGISTIC('/ X.length', 'ridge * value'),
      wrong: [
        [LOGISTIC('', 'ridge * value'), 0, /division by X.length/],
        [LOGISTIC('/ X.length', '2 * ridge * value'), 1 / 2, /✗ For marks: is right with a ridge/],
      ],
    },
    quadraticFlow: {
      right: `
        const step = scale(-t / 64, matMul(M, H));
        let term = identity(H.length), power = term;
        for (let k = 1; k < 15; k++) power = add(power, (term = scale(1 / k, matMul(term, step))));
        return range(64).reduce((theta) => matVec(power, theta), start);`,
      wrong: [
        ['return matVec(matrixFunction(H, (h) => Math.exp(-t * h)), start);', 2 / 5, /the derivative in time/],
        ['return matVec(matrixFunction(matMul(M, H), (h) => Math.exp(-t * h)), start);', 2 / 5, /must be symmetric/],
        ['return scale(Number(t === 0), start);', 0, /by following the equation/],
      ],
    },
    bound: {
      right: `return sum(matVec(matrixFunction(M, (m) => m ** -0.5), subtract(best, start)).map((v) => v * v)) / t / 2;`,
      wrong: [['const v = subtract(start, best); return dot(v, matVec(M, v)) / (2 * t);', 0, /inverse of M/]],
    },
  },
  'proximal-steps': {
    quadraticStep: {
      right: `return subtract(theta, solve(add(H, scale(1 / alpha, identity(b.length))), subtract(matVec(H, theta), b)));`,
      wrong: [
        ['return subtract(theta, scale(alpha, subtract(matVec(H, theta), b)));', 0, /step of gradient descent/],
        [
          'return solve(add(identity(b.length), scale(alpha, H)), add(theta, b));',
          1 / 3,
          /✓ For marks: is right for b = 0/,
        ],
      ],
    },
    robustStep: {
      right: `
        for (let guess = scale(0, theta); ; ) {
          const next = add(theta, scale(-alpha, robustGradient(guess, A, b)));
          if (norm(subtract(next, guess)) < 1e-9) return Float64Array.from(next) as any;
          guess = next;
        }`,
      wrong: [['return subtract(theta, scale(alpha, robustGradient(theta, A, b)));', 0, /Repeat the map/]],
    },
    gap: {
      right: `
        let widest = 0;
        for (let k = 0, point = 1; k < steps; k++, point /= 1 + alpha * h)
          for (const end of [k, k + 1]) widest = Math.max(widest, Math.abs(point - Math.exp(-h * end * alpha)));
        return widest;`,
      wrong: [
        [
          'return Math.max(...range(steps).map((k) => (1 + alpha * h) ** -k - Math.exp(-h * alpha * k)));',
          0,
          /just before each jump/,
        ],
      ],
    },
  },
  'matrix-kernels': {
    kernel: {
      right: `
        const [left, right] = [transpose(phi(x, waves)), transpose(phi(z, waves))];
        return range(left[0].length).map((i) => range(left[0].length).map((j) => left.reduce((total, psi, k) => total + psi[i] * right[k][j], 0)));`,
      wrong: [
        ['return matMul(phi(z, waves), transpose(phi(x, waves)));', 0, /transpose of the right answer/],
        ['return matMul(transpose(phi(x, waves)), phi(z, waves));', 0, /must run over the features/],
      ],
    },
    section: {
      right: 'return range(waves.phase[0].length).map((k) => dot(v, phi(x, waves).map((row) => row[k])));',
      wrong: [['return matVec(kernel(x, x, waves), v);', 0, /Give its coefficients/]],
    },
    interpolate: {
      right: `
        const d = values[0].length;
        const gram = points.flatMap((x) => range(d).map((i) => points.flatMap((z) => kernel(x, z, waves)[i])));
        const v = solve(gram, values.flat());
        return transpose(points.map((x, i) => section(x, v.slice(i * d, i * d + d), waves))).map((terms) => terms.reduce((a, b) => a + b));`,
      wrong: [
        [
          `const parts = points.map((x, i) => section(x, solve(kernel(x, x, waves), values[i]), waves));
           return transpose(parts).map((terms) => terms.reduce((a, b) => a + b));`,
          1 / 3,
          /misses the data/,
        ],
      ],
    },
  },
  'kernel-operator': {
    eigenfunction: {
      right: `
        const { values, vectors } = eigen(gram(points));
        return -operator((point) => vectors[index][points.indexOf(point)], x, points) / Math.sqrt(values[index]);`,
      wrong: [
        [
          'return dot(points.map((point) => kernel(x, point)), eigen(gram(points)).vectors.map((u) => u[index]));',
          0,
          /expected {2}L\[f\]/,
        ],
        ['return 0;', 0, /zero everywhere/],
      ],
    },
    evolve: {
      right: EVOLVE('f0(x) - sum(modes)'),
      wrong: [[EVOLVE('0'), 2 / 5, /never changes/]],
    },
    limit: {
      right: 'return evolve(1e9, x, points, f0);',
      wrong: [
        [
          'return dot(points.map((point) => kernel(x, point)), solve(gram(points), points.map(f0)));',
          0,
          /part that is learnt/,
        ],
      ],
    },
  },
  'frechet-derivatives': {
    innerProduct: {
      right: 'return sum(range(f[0].length).map((j) => dot(p, f.map((row, i) => row[j] * g[i][j]))));',
      wrong: [['return dot(f.flat(), g.flat()) / f.length;', 0, /not all 1\/N/]],
    },
    crossEntropyDerivative: {
      right: SOFTMAX('1'),
      wrong: [
        [SOFTMAX('p[i]'), 0, /Divide each row by its mass/],
        [SOFTMAX('-1'), 0, /sign is wrong/],
      ],
    },
    spreadDerivative: {
      right: `
        const moved = (i, j, by) => variance(f.map((row, n) => row[j] + (n === i ? by : 0)), p);
        return f.map((row, i) => row.map((_, j) => (c[j] * (moved(i, j, 1) - moved(i, j, -1))) / 2 / p[i]));`,
      wrong: [
        [
          'return f.map((row) => row.map((v, j) => 2 * c[j] * (v - sum(f.map((r) => r[j])) / f.length)));',
          2 / 5,
          /under P/,
        ],
      ],
    },
  },
  'chain-rule': {
    jacobian: { right: JACOBIAN('* x'), wrong: [[JACOBIAN(''), 1 / 2, /✗ For marks: has the right row for output 2/]] },
    riskGradient: {
      right:
        'return jacobians[0][0].map((_, q) => sum(jacobians.map((J, i) => dot(J.map((row) => row[q]), slopes[i]))) / slopes.length);',
      wrong: [
        ['return matVec(transpose(jacobians.flat()), slopes.flat());', 0, /1\/N is missing/],
        [
          'return scale(1 / slopes.flat().length, matVec(transpose(jacobians.flat()), slopes.flat()));',
          1 / 2,
          /multiplication by/,
        ],
      ],
    },
    velocity: {
      right: 'return scale(-1, riskGradient(kernels.map(transpose), slopes));',
      wrong: [
        ['return scale(-1, riskGradient(kernels, slopes));', 0, /used its transpose/],
        ['return riskGradient(kernels.map(transpose), slopes);', 0, /sign is wrong/],
      ],
    },
  },
  'ntk-recursion': {
    firstKernel: {
      right: `
        const features = (input) => [...scale(weightStd / Math.sqrt(input.length), input), biasStd];
        return diagonal(Array(width).fill(dot(features(x), features(y))));`,
      wrong: [
        ['return scale(dot(x, y) / x.length + biasStd ** 2, identity(width));', 0, /multiplication by weightStd²/],
        ['return scale(weightStd ** 2 * dot(x, y) + biasStd ** 2, identity(width));', 0, /division by x.length/],
        ['return scale(weightStd ** 2 * dot(x, y) / x.length + biasStd, identity(width));', 2 / 3, /must be squared/],
      ],
    },
    nextKernel: {
      right: NEXT_KERNEL('weightStd ** 2 / u.length'),
      wrong: [
        [NEXT_KERNEL('1 / u.length'), 2 / 5, /factor σ_w²/],
        [NEXT_KERNEL('weightStd ** 2'), 2 / 5, /factor 1\/n/],
        [NEXT_KERNEL('weightStd ** 2 / u.length', 'v', 'u'), 2 / 5, /belong on the left/],
      ],
    },
    networkKernel: {
      right: NETWORK_KERNEL('h.map(Math.tanh)'),
      wrong: [[NETWORK_KERNEL('h'), 1 / 2, /✗ For marks: is right for three hidden layers/]],
    },
  },
  'infinite-width': {
    finiteKernel: {
      right: FINITE_KERNEL('[second, ...first]'),
      wrong: [[FINITE_KERNEL('[second]'), 1 / 4, /first layer is missing/]],
    },
    infiniteKernel: {
      right: INFINITE_KERNEL(SAFE_ANGLE, '(0.5 - angle / 2 / Math.PI)'),
      wrong: [
        [INFINITE_KERNEL(SAFE_ANGLE, '0'), 0, /NNGP/],
        [INFINITE_KERNEL('Math.acos(dot(x, z) / (norm(x) * norm(z)))', '(0.5 - angle / 2 / Math.PI)'), 3 / 4, /NaN/],
      ],
    },
  },
  'bayesian-spectra': {
    posteriorMean: {
      right: POSTERIOR_MEAN('t - k - 1', 'lambda'),
      wrong: [
        [POSTERIOR_MEAN('t - order + k', 'lambda'), 1 / 4, /reverse order/],
        [POSTERIOR_MEAN('t - k - 1', '1 / lambda'), 0, /expected/],
      ],
    },
    density: {
      right: DENSITY('2 * variance / fs'),
      wrong: [
        [DENSITY('variance / fs'), 0, /two-sided/],
        [DENSITY('2 * variance'), 1 / 2, /division by fs/],
      ],
    },
  },
};

/** An answer cell with another body in place of its solution. */
export function withBody(source, body) {
  return source.replace(/\/\/ BEGIN SOLUTION[^]*\/\/ END SOLUTION/, () => body);
}
