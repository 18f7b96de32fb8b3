import * as b from 'bochner/ntk-dynamics';
import { matern, mlp } from 'bochner/kernels';
import { Matrix, solve } from 'ml-matrix';
import { describe, expect, test } from 'vitest';

const total = (values, term) => Array.from(values).reduce((sum, value, index) => sum + term(value, index), 0);
const bowl = ([u, v]) => (u * u + 9 * v * v) / 2;

test("a preconditioned flow descends, and with Newton's matrix all directions decay alike", () => {
  const times = [0, 0.5, 2];
  expect(b.gradientFlow(bowl, [1, 1], { times }).positions).toAgreeWith(
    times.map((t) => [Math.exp(-t), Math.exp(-9 * t)]),
  );
  const newton = b.gradientFlow(bowl, [1, 2], {
    times,
    preconditioner: [
      [1, 0],
      [0, 1 / 9],
    ],
  });
  expect(newton.positions).toAgreeWith(times.map((t) => [Math.exp(-t), 2 * Math.exp(-t)]));
  const { values } = b.gradientFlow(bowl, [1, 2], {
    preconditioner: ([u]) => [
      [2 + u * u, 1],
      [1, 1],
    ],
  });
  expect(values.every((value, index) => index === 0 || value <= values[index - 1] + 1e-15)).toBe(true);
  expect(values.at(-1)).toBeLessThan(1e-6);
  expect(() =>
    b.gradientFlow(bowl, [1, 1], {
      preconditioner: [
        [1, 2],
        [2, 1],
      ],
    }),
  ).toThrow('positive definite');
});

test('proximal steps are implicit Euler steps, and approach the flow in proportion to their size', () => {
  const { positions } = b.proximalSteps(bowl, [1, 1], { stepSize: 0.5, steps: 3 });
  expect(positions).toAgreeWith(
    [0, 1, 2, 3].map((k) => [1.5 ** -k, 5.5 ** -k]),
    1e-7,
  );
  const smoothAbs = { value: ([u]) => Math.hypot(1, u), gradient: ([u]) => u / Math.hypot(1, u) };
  const [coarse, fine] = [0.1, 0.01].map(
    (stepSize) => b.proximalSteps(smoothAbs, 3, { stepSize, steps: 5 / stepSize }).flowGap,
  );
  expect(coarse / fine).toAgreeWith(10, 0.02);
  expect(b.proximalSteps(bowl, [0, 0], { stepSize: 1 }).flowGap).toBe(0);
});

test('a kernel from features reproduces the functions of its space', () => {
  const kernel = b.featureKernel(([x]) => [
    [1, x, 0],
    [0, Math.sin(x), x * x],
  ]);
  expect(kernel.at(2, 3)).toAgreeWith([
    [7, 2 * Math.sin(3)],
    [3 * Math.sin(2), Math.sin(2) * Math.sin(3) + 36],
  ]);
  const f = kernel.element([1, -2, 3]);
  expect(kernel.innerProduct(f, kernel.section(0.7, [5, 1]))).toAgreeWith(5 * (1 - 1.4) - 2 * Math.sin(0.7) + 3 * 0.49);
  expect(kernel.section(3, [1, 0])(2)).toAgreeWith([7, 3 * Math.sin(2)]);
  expect(kernel.norm(f)).toAgreeWith(Math.sqrt(14));
});

describe('the operator L_K', () => {
  const points = [-1, 0.2, 0.9, 2];
  const k = (x, z) => Math.exp(-Math.abs(x - z));
  const operator = b.kernelOperator(matern({ nu: 0.5 }), points);
  const f = ([x]) => Math.cos(x) + x;
  const apply = (g, x) => total(points, (point) => k(x, point) * g(point));

  test('has eigenfunctions at any input', () => {
    operator.eigenvalues.forEach((value, index) => {
      const own = operator.eigenfunction(index);
      expect([apply(own, 0.5), operator.apply(own)(0.5)]).toAgreeWith([value * own(0.5), value * own(0.5)]);
    });
  });

  test('splits a function into them and a part that it sends to zero', () => {
    const { coefficients, remainder } = operator.decompose(f);
    expect(
      remainder(1.4) + total(coefficients, (alpha, index) => alpha * operator.eigenfunction(index)(1.4)),
    ).toAgreeWith(f([1.4]));
    for (const point of points) expect(Math.abs(remainder(point))).toBeLessThan(1e-12);
  });

  test('solves f′ = −L_K f, and ends at the error of interpolation', () => {
    const [before, now, after] = [0.3 - 1e-5, 0.3, 0.3 + 1e-5].map((time) => operator.evolve(f, time));
    expect((after(1.4) - before(1.4)) / 2e-5).toAgreeWith(-apply(now, 1.4));
    expect(operator.evolve(f, 0)(1.4)).toAgreeWith(f([1.4]));
    const weights = solve(
      new Matrix(points.map((x) => points.map((z) => k(x, z)))),
      Matrix.columnVector(points.map((x) => f([x]))),
    ).to1DArray();
    expect(operator.evolve(f, Infinity)(1.4)).toAgreeWith(
      f([1.4]) - total(points, (point, j) => k(1.4, point) * weights[j]),
    );
    expect(() => b.kernelOperator(matern(), [1, 1]).decompose(f)).toThrow('distinct points');
  });
});

describe('a risk', () => {
  const data = {
    x: [-1, 0.5, 2],
    y: [
      [1, 0],
      [0, 1],
      [0, 1],
    ],
  };
  const f = ([x]) => [x, Math.sin(x)];

  test('changes, in one coordinate, by the inner product with that coordinate of its derivative', () => {
    const risk = b.risk(data, { loss: 'crossEntropy' });
    const moved = (h) => risk.value(([x]) => [x, Math.sin(x) + h * Math.exp(x)]);
    expect(risk.innerProduct(risk.derivative(f, { coordinate: 1 }), ([x]) => Math.exp(x))).toAgreeWith(
      (moved(1e-5) - moved(-1e-5)) / 2e-5,
    );
  });

  test('that is a sum over coordinates has the derivatives of its terms', () => {
    const risk = b.customRisk(
      data.x,
      (values) => total(values, ([u]) => u ** 3) / 3 + (total(values, ([, v]) => v) / 3) ** 2,
    );
    expect(risk.derivative(f)).toAgreeWith(data.x.map((x) => [3 * x * x, (2 * total(data.x, Math.sin)) / 3]));
  });

  test('obeys the chain rule to the parameters of a function and of a network', () => {
    const risk = b.risk({ x: data.x, y: [1, 2, 3] });
    const residual = (x, i) => 2 * Math.exp(0.3 * x) - (i + 1);
    expect(risk.parameterGradient(([a, c], [x]) => a * Math.exp(c * x), [2, 0.3])).toAgreeWith([
      total(data.x, (x, i) => residual(x, i) * Math.exp(0.3 * x)) / 3,
      total(data.x, (x, i) => residual(x, i) * 2 * x * Math.exp(0.3 * x)) / 3,
    ]);
    const network = b.initialize(mlp({ activation: 'tanh' }), { inputShape: [1], width: 3 });
    const slope = risk.parameterGradient(network)[0].weights.data[1];
    const [above, below] = [1e-5, -2e-5].map(
      (shift) => ((network.parameters[0].weights.data[1] += shift), risk.value(network)),
    );
    expect(slope).toAgreeWith((above - below) / 2e-5, 1e-7);
  });
});

test("the recursion gives each layer's NTK, as backpropagation through the network up to it does", () => {
  const how = { activation: 'erf', weightStd: 1.2, biasStd: 0.3 };
  const network = b.initialize(mlp({ ...how, hiddenLayers: 2, outputs: 2 }), { inputShape: [2], width: 4 });
  const [x, z] = [
    [0.3, -1],
    [1.5, 0.2],
  ];
  const kernels = b.ntkRecursion(network, x, z);
  expect(kernels.map(({ shape }) => shape[0])).toEqual([4, 4, 2]);
  kernels.forEach((kernel, hiddenLayers) => {
    const parameters = network.parameters.slice(0, hiddenLayers + 1);
    const part = b.initialize(mlp({ ...how, hiddenLayers, outputs: kernel.shape[0] }), { inputShape: [2], parameters });
    expect(kernel).toAgreeWith(b.fullEmpiricalNtk(part, [x], [z]).data);
  });
});
