import type { ReadSeriesOptions } from '@bochner/datasets';
import { type Command, Option } from 'commander';
import { toNumber, toNumbers } from './arguments.js';

interface PsdFlags extends ReadSeriesOptions {
  monthFirst?: boolean;
  order?: number;
  period?: [number, number];
  frequency?: [number, number];
  level?: number;
  seed?: number;
  json?: boolean;
  plot?: string;
}

/** The reader's messages name its options, which are flags here. */
function withFlags(error: Error): never {
  const message = error.message
    .replace('Set the option dayFirst to true or false', 'Add --day-first or --month-first')
    .replace(/the option (\w+)/g, '--$1');
  throw new Error(message, { cause: error });
}

async function psd(
  file: string,
  { monthFirst, order, period, frequency, level, seed, json, plot, ...reading }: PsdFlags,
): Promise<void> {
  const [{ readSeries }, { bayesianAr }, views] = await Promise.all([
    import('@bochner/datasets'),
    import('@bochner/spectral'),
    import('@bochner/views'),
  ]);
  const series = await readSeries(file, { ...reading, dayFirst: monthFirst ? false : reading.dayFirst }).catch(
    withFlags,
  );
  const posterior = bayesianAr(series, { order, seed });
  const peak = posterior.peak({ period, frequency, level });
  const { samples } = posterior;
  const heading = `${series.name ?? file}: ${samples.used} samples${samples.missing > 0 ? ` and ${samples.missing} missing` : ''}, ${Number(series.fs.toPrecision(6))} per ${series.timeUnit ?? 'unit of time'}`;
  console.log(
    json
      ? JSON.stringify({ name: series.name, samples, fs: series.fs, ...peak }, null, 2)
      : `${heading}\n${views.describePeaks([peak])}`,
  );
  if (plot) await views.save(views.plot(posterior, { period, frequency, level }), plot);
}

export function addPsd(program: Command): void {
  program
    .command('psd')
    .description('print the main peak of the spectrum of a series, with its interval')
    .argument('<file>', 'a CSV or other text table')
    .option('--column <name>', 'the column of values, by name or position from 1')
    .option('--time <name>', 'the column of times')
    .option('--fs <rate>', 'samples per unit of time; the rows are then taken in order', toNumber)
    .option('--time-unit <unit>', 'such as second or year')
    .option('--missing <codes>', 'numbers that stand for a missing value, such as -1,-9.99', toNumbers)
    .addOption(new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']))
    .addOption(new Option('--day-first', 'read 01/02/2024 as 1 February').conflicts('monthFirst'))
    .option('--month-first', 'read 01/02/2024 as 2 January')
    .option('--order <lags>', 'a fixed order (default: all, weighed by evidence)', toNumber)
    .option('--period <low,high>', 'look for the peak among these periods', toNumbers)
    .option('--frequency <low,high>', 'or among these frequencies', toNumbers)
    .option('--level <probability>', 'of the intervals (default: 0.95)', toNumber)
    .option('--seed <integer>', 'of the posterior draws (default: 0)', toNumber)
    .option('--json', 'print JSON')
    .option('--plot <file>', 'save the figure as .png, .svg, .html or .vl.json')
    .action(psd);
}
