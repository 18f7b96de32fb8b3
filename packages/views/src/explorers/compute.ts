// What a setting gives. This runs in the kernel for the first setting, and in the browser's worker for all others.
import { type GaussianProcess, gpRegression, type Kernel, KernelMatrix } from '@bochner/kernels';
import { kernelFlow } from '@bochner/ntk-dynamics';
import { argmax, blockOf, Examples, linspace, NDArray, rowOf, sharedCopyOf, squaredDistance } from '@bochner/numerics';
import { bayesianAr, Series } from '@bochner/spectral';
import { plot } from '../plot.js';
import { unpack } from '../values.js';
import { networkOf } from './architecture.js';
import { adjusted } from './calls.js';
import type { NetworkSubject, Outcome, SeriesSubject, Subject } from './explorer.js';
import { DRAWS, TIME_POWERS, timeOf, PLOTS } from './recipe.js';

function ofSeries(subject: SeriesSubject): Outcome {
  const { first, last, order, prior } = subject.settings;
  const stretch = new Series(unpack(subject.values), subject.options).slice({
    from: timeOf(subject, first, 'from'),
    to: timeOf(subject, last, 'to'),
  });
  const posterior = bayesianAr(stretch, { order, prior, draws: DRAWS });
  const { used, missing } = posterior.samples;
  const { lambda, alpha, beta } = posterior.gridSearch?.best ?? {};
  const summary = [
    `${used} samples${missing > 0 ? ` and ${missing} missing` : ''}.`,
    ...(order ? [] : [`The most probable order is ${argmax(posterior.orders().probability)}.`]),
    ...(lambda ? [`The search chose λ = ${short(lambda)}, α = ${short(alpha!)}, β = ${short(beta!)}.`] : []),
    ...(posterior.closedForm ? [`Log evidence ${posterior.closedForm.logEvidence.toFixed(1)}.`] : []),
  ];
  return { figures: [plot(posterior, PLOTS.spectrum)], summary: summary.join(' ') };
}

function short(value: number): number {
  return Number(value.toPrecision(3));
}

/** Accuracy for one-hot targets, and else the error. */
function leftOutScore(posterior: GaussianProcess<NDArray>): string {
  const [targets, means] = [posterior.y, posterior.leaveOneOut().mean].map(blockOf);
  const rows = Array.from({ length: targets.rows }, (_, row) => rowOf(targets, row));
  const isOneHot = rows.every(
    (row) => row.length > 1 && row.every((value, at) => value === Number(at === argmax(row))),
  );
  if (!isOneHot)
    return `Leave-one-out RMS error ${short(Math.sqrt(squaredDistance(targets.data, means.data) / targets.data.length))}.`;
  const right = rows.filter((target, row) => argmax(target) === argmax(rowOf(means, row))).length;
  return `Leave-one-out accuracy ${short((100 * right) / rows.length)}%.`;
}

/** The kernel, made to work out its matrix among `x` once. The fit, the flow and the figure would each do so. */
function remembering(kernel: Kernel, x: Examples): Kernel {
  let known: KernelMatrix | undefined;
  const gram: Kernel['gram'] = (rows, columns) => {
    if ((rows as Examples).data !== x.data || columns) return kernel.gram(rows, columns);
    known ??= kernel.gram(x);
    return new KernelMatrix(sharedCopyOf(known.data), known.name, known.rowInputs);
  };
  return Object.assign(Object.create(kernel), { gram });
}

function ofNetwork({ architecture, labels, settings, ...data }: NetworkSubject): Outcome {
  const x = new Examples(unpack(data.x), data.x.shape, labels);
  const y = new NDArray(unpack(data.y), data.y.shape);
  const network = networkOf(adjusted(architecture, settings), settings.depth);
  const ntk = remembering(network.ntk, x);
  const kernel = settings.kernel === 'ntk' ? ntk : remembering(network.nngp, x);
  const posterior = gpRegression(kernel, { x, y }, { noiseVariance: settings.noiseVariance });
  const flow = kernelFlow(ntk, { x, y }, { times: linspace(...TIME_POWERS).map((power) => 10 ** power) });
  return {
    figures: [plot(kernel.gram(x), PLOTS.kernel), plot(posterior, PLOTS.posterior), plot(flow, PLOTS.flow)],
    summary: `${leftOutScore(posterior)} Log evidence ${posterior.logEvidence.toFixed(1)}. Noise variance ${short(posterior.noiseVariance)}.`,
  };
}

export function compute(subject: Subject): Outcome {
  return subject.type === 'series' ? ofSeries(subject) : ofNetwork(subject);
}
