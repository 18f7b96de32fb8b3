import type { ReadSeriesOptions } from '@bochner/datasets';
import type { Posterior } from '@bochner/spectral';
import type { PlotOptions, Plottable } from '@bochner/views';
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
  out?: string;
}

/** The reader's messages name its options, which are flags here. */
function withFlags(message: string): string {
  return message
    .replace('Set the option dayFirst to true or false', 'Add --day-first or --month-first')
    .replace('set the option header to false', 'add --no-header')
    .replace(/the option (\w+)/g, (_, name: string) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`);
}

/** With `figure` it writes the result's figure. The figures load only here, since that takes as long as a fit. */
async function write(result: Plottable, path: string, figure?: PlotOptions): Promise<void> {
  const { plot, save } = await import('@bochner/views');
  await save(figure ? plot(result, figure) : result, path);
}

async function psd(file: string, flags: PsdFlags): Promise<void> {
  const { monthFirst, order, period, frequency, level, seed, json, plot, out, ...reading } = flags;
  const [{ readSeries }, { bayesianAr, strongestTone, TooManyGaps }, { describePeaks, describeTone }] =
    await Promise.all([import('@bochner/datasets'), import('@bochner/spectral'), import('@bochner/views/wording')]);
  const series = await readSeries(file, { ...reading, dayFirst: monthFirst ? false : reading.dayFirst }).catch(
    (cause: Error) => Promise.reject(new Error(withFlags(cause.message), { cause })),
  );
  Object.assign(series, { warnings: series.warnings.map(withFlags) });
  const { name, fs, values, times, timeUnit } = series;
  let posterior: Posterior | undefined;
  try {
    posterior = times ? undefined : bayesianAr(series, { order, seed });
  } catch (error) {
    if (!(error instanceof TooManyGaps)) throw error;
  }
  const missing = posterior?.samples.missing ?? values.filter(Number.isNaN).length;
  const samples = { used: values.length - missing, missing };
  const rate = times ? 'at uneven times' : `${Number(fs.toPrecision(6))} per ${timeUnit ?? 'unit of time'}`;
  const heading = `${name ?? file}: ${samples.used} samples${missing > 0 ? ` and ${missing} missing` : ''}, ${rate}`;

  const where = { period, frequency, level };
  const report = (method: string, peak: object, text: string): void =>
    console.log(json ? JSON.stringify({ name, samples, fs, method, ...peak }, null, 2) : `${heading}\n${text}`);
  if (!posterior) {
    if (order !== undefined)
      throw new Error(
        `${file}: ${times ? 'its times are uneven' : 'most samples are missing'}, so the method is Lomb-Scargle, which has no --order.`,
      );
    const tone = strongestTone(series, where);
    const { spectrum, ...summary } = tone;
    const note = timeUnit ? '' : '\nNote: The file does not give the unit of its times. Name it with --time-unit.';
    report(spectrum.method, summary, describeTone(tone) + note);
    if (plot) await write(spectrum, plot, { period, frequency });
    if (out) await write(spectrum, out);
    return;
  }
  const peak = posterior.peak(where);
  report(posterior.method, peak, describePeaks([peak]));
  if (plot) await write(posterior, plot, where);
  if (out) await write(/\.(csv|npy)$/i.test(out) ? posterior.psd({ level }) : posterior, out);
}

export function addPsd(program: Command): void {
  program
    .command('psd')
    .description('print the main peak of the spectrum of a series, with its interval')
    .argument('<file>', 'a text table, or JSON, xlsx, Parquet, .npy, .npz, WAV, EDF or IDX; gzipped or not')
    .option('--column <name>', 'the column or channel of values, by name or position from 1')
    .option('--time <name>', 'the column of times')
    .option('--errors <name>', 'the column of standard errors, for uneven times')
    .option('--sheet <name>', 'of a workbook')
    .option('--header', 'the table has a row of names (default: as it looks)')
    .option('--no-header', 'it has none')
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
    .option('--out <file>', 'save the spectrum as .csv or .npy, or the whole fit as .json')
    .action(psd);
}
