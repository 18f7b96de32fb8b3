// Figures with the lag or the order along x.
import { argmax } from '@bochner/numerics';
import type { ArmaModel, Coefficients, Correlation, Orders, OrderSelection, ResidualCheck } from '@bochner/spectral';
import { percent } from '../wording.js';
import { chartOf, counting, dodge, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

export function drawCorrelations(results: (Correlation | ResidualCheck)[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    results.map((result) =>
      'pValue' in result ? `${result.title} (p = ${result.pValue.toPrecision(2)})` : result.title,
    ),
    options,
  );
  const panels = results.map(({ values, bound }, index): DraftPanel => {
    const x = Float64Array.of(0.5, values.length - 0.5);
    const limits = [bound, -bound].map((limit) =>
      layer('dashed', '95% limits of white noise', { x, y: x.map(() => limit), tone: 'grey' }),
    );
    return {
      title: titles[index],
      xTitle: 'Lag',
      yTitle: 'Correlation',
      layers: [layer('bars', 'Estimate', { x: counting(values.length - 1, 1), y: values.subarray(1) }), ...limits],
    };
  });
  return chartOf(`Against the lag: ${titles.join('; ')}.`, panels);
}
drawCorrelations.kinds = ['correlation'];

/** Posterior intervals, and the coefficients of single models as points. */
export function drawCoefficients(results: (Coefficients | ArmaModel)[], options: PlotOptions): Drawing {
  const nameOf = (result: Coefficients | ArmaModel): string =>
    result.kind === 'coefficients' ? `${result.method}, ${percent(result.level)} interval` : result.method;
  const labels = labelsOf(results.map(nameOf), options);
  const panels = (['ar', 'ma'] as const).map((part): DraftPanel => {
    const layers = results.flatMap((result, index) => {
      const own =
        result.kind === 'coefficients' ? result[part] : { median: part === 'ar' ? result.coefficients : result.ma };
      if (!own?.median.length) return [];
      const curve = { ...own, x: counting(own.median.length, 1 + dodge(index, results.length)), y: own.median };
      return [layer(result.kind === 'coefficients' ? 'intervals' : 'points', labels[index], curve)];
    });
    return { xTitle: 'Lag', yTitle: `${part.toUpperCase()} coefficient`, layers };
  });
  return chartOf(
    `Coefficients against the lag: ${labels.join('; ')}.`,
    panels.filter(({ layers }) => layers.length > 0),
  );
}
drawCoefficients.kinds = ['coefficients'];
drawCoefficients.companions = ['armaModel'];

export function drawOrders(results: Orders[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    results.map(() => 'Posterior'),
    options,
  );
  const layers = results.map(({ probability }, index) =>
    layer('bars', labels[index], {
      x: counting(probability.length, dodge(index, results.length)),
      y: probability,
    }),
  );
  const modes = results.map(({ probability }) => argmax(probability));
  return chartOf(`The posterior over the order, with its mode at ${modes.join(' and ')}.`, [
    { xTitle: 'Order', yTitle: 'Posterior probability', layers },
  ]);
}
drawOrders.kinds = ['orders'];

export function drawCriteria(results: OrderSelection[], { labels }: PlotOptions): Drawing {
  const panels = results.map((result, index): DraftPanel => {
    const layers = (['aic', 'bic', 'hqic'] as const).map((name) => {
      const [values, best] = [result[name], result.best[name]];
      return layer('line', `${name.toUpperCase()}, best at ${best}`, {
        x: counting(values.length),
        y: values.map((value) => 1 + value - values[best]),
      });
    });
    return { title: labels?.[index], xTitle: 'Order', yTitle: '1 + distance from the best', yLog: true, layers };
  });
  return chartOf('Information criteria against the order.', panels);
}
drawCriteria.kinds = ['orderSelection'];
