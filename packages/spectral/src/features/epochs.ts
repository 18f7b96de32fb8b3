import {
  allocate,
  checkpoint,
  copyOf,
  extent,
  is,
  readOptions,
  requireMemory,
  type Result,
  resultOf,
  sum,
} from '@bochner/numerics';
import { hasRun } from '../padding.js';
import { hasGaps, inspectSeries, isRate, Series, type SeriesInput } from '../series.js';

/** The options of `epochs`. */
export interface EpochOptions {
  /** In the series' unit of time. */
  duration: number;
  /** The time that neighbouring epochs share. Default 0. */
  overlap?: number;
  /** Leaves out an epoch in which a channel spans more than this, as a blink makes it. Default: no limit. */
  maxRange?: number;
  /** Leaves out an epoch in which a channel stands still for more than this share of it. Default 0.1. */
  maxFlat?: number;
  /** For plain arrays. Default 1. */
  fs?: number;
}

/** Equal stretches of one or more channels. */
export interface Epochs extends Result<'epochs'> {
  duration: number;
  /** When each epoch begins. */
  starts: Float64Array;
  channels: string[];
  /** `series[channel][epoch]`. Each channel keeps its own rate and unit. */
  series: Series[][];
  /** The epochs that were not kept, with the first channel at fault. */
  leftOut: { start: number; channel: string; reason: Fault }[];
}

const RULES = {
  duration: is.positive.needed(),
  overlap: is.nonNegative.or(0),
  maxRange: is.positive,
  maxFlat: is.numberThat('a share from 0 to 1', (value) => value >= 0 && value <= 1).or(0.1),
  fs: isRate,
};

const FAULTS = { gap: 'a gap', flat: 'a flat stretch (see maxFlat)', range: 'a range above maxRange' };
type Fault = keyof typeof FAULTS;

// Shorter runs of equal samples come from rounding.
const SHORTEST_FLAT = 10;
const SLACK = 1e-6;
// Each is an object on the JavaScript heap.
const MOST_PIECES = 4e6;

function faultOf(values: Float64Array, isComplete: boolean, maxFlat: number, maxRange?: number): Fault | undefined {
  if (!isComplete && hasGaps(values)) return 'gap';
  if (hasRun(values, Math.floor(Math.max(SHORTEST_FLAT, maxFlat * values.length)) + 1)) return 'flat';
  if (maxRange === undefined) return undefined;
  const [low, high] = extent(values);
  return high - low > maxRange ? 'range' : undefined;
}

function channelsOf(
  data: SeriesInput | readonly SeriesInput[],
  fs?: number,
): { sources: Series[]; isComplete: boolean } {
  const isSeveral = Array.isArray(data) && typeof data[0] === 'object';
  const inspected = ((isSeveral ? data : [data]) as SeriesInput[]).map((input) => inspectSeries('epochs', input, fs));
  const sources = inspected.map(({ source }) => source);
  const unlike = sources.find(({ timeUnit }) => timeUnit !== sources[0].timeUnit);
  if (!unlike) return { sources, isComplete: inspected.every(({ isComplete }) => isComplete) };
  throw new RangeError(
    `epochs: the channels must share a unit of time, got ${sources[0].timeUnit ?? 'none'} and ${unlike.timeUnit ?? 'none'}.`,
  );
}

/** The channels' warnings, with those that differ only in the channel's name said once. */
function sharedWarnings(sources: Series[]): string[] {
  const alike = new Map<string, string[]>();
  for (const { name, warnings } of sources) {
    for (const warning of warnings) {
      const key = warning.replace(`'${name}'`, '');
      alike.set(key, [...(alike.get(key) ?? []), warning]);
    }
  }
  return [...alike.values()].map((all) =>
    new Set(all).size > 1 ? `${all[0]} (Likewise in ${all.length} channels.)` : all[0],
  );
}

function summaryOf(leftOut: Epochs['leftOut']): string {
  const parts = Object.entries(FAULTS).flatMap(([fault, wording]) => {
    const own = leftOut.filter(({ reason }) => reason === fault);
    const channels = [...new Set(own.map(({ channel }) => channel))];
    const where = channels.length > 3 ? `${channels.length} channels` : channels.join(', ');
    return own.length > 0 ? [`${own.length} for ${wording} in ${where}`] : [];
  });
  return parts.join('; ');
}

/**
 * Cuts a series, or a list of channels, into epochs on one grid over the time that all cover. An incomplete last one is
 * dropped. So is one with a gap or a flat stretch, such as the padding at the end of an EDF file.
 */
export function epochs(data: SeriesInput | readonly SeriesInput[], options: EpochOptions): Epochs {
  const { duration, overlap, maxRange, maxFlat, fs } = readOptions('epochs', options, RULES);
  const { sources, isComplete } = channelsOf(data, fs);
  const channels = sources.map(({ name }, index) => name ?? `channel ${index + 1}`);
  const [slowest] = extent(sources.map((source) => source.fs));
  const step = duration - overlap;
  if (duration * slowest < 2 || step * slowest < 1 - SLACK) {
    throw new RangeError(
      `epochs: at fs ${slowest}, duration must be at least ${2 / slowest} and exceed overlap by ${1 / slowest}, got ${duration} and ${overlap}.`,
    );
  }
  const [, begin] = extent(sources.map(({ start }) => start));
  const [end] = extent(sources.map((source) => source.start + source.values.length / source.fs));
  const count = Math.floor((end - begin - duration) / step + SLACK) + 1;
  if (count < 1) {
    throw new RangeError(
      `epochs: duration must be at most the ${end - begin} ${sources[0].timeUnit ?? 'unit'}s that the data cover, got ${duration}.`,
    );
  }
  if (count * sources.length > MOST_PIECES) {
    throw new RangeError(
      `epochs: the limit is ${MOST_PIECES} epochs over all channels, got ${count * sources.length}. Use longer ones, or less overlap.`,
    );
  }
  const lengths = sources.map((source) => Math.floor(duration * source.fs + SLACK));
  requireMemory(`epochs: ${count} epochs`, count * sum(copyOf(lengths)), 'Use less overlap, or fewer channels.');
  const stores = lengths.map((length) => allocate(count * length));

  const [starts, leftOut]: [number[], Epochs['leftOut']] = [[], []];
  const series = sources.map((): Series[] => []);
  for (let index = 0; index < count; index++) {
    const start = begin + index * step;
    checkpoint();
    const cuts = sources.map((source, channel) => {
      const length = lengths[channel];
      const first = Math.min(Math.round((start - source.start) * source.fs), source.values.length - length);
      return { values: source.values.subarray(first, first + length), start: source.start + first / source.fs };
    });
    const faults = cuts.map(({ values }) => faultOf(values, isComplete, maxFlat, maxRange));
    const faulty = faults.findIndex(Boolean);
    if (faulty >= 0) {
      leftOut.push({ start, channel: channels[faulty], reason: faults[faulty]! });
      continue;
    }
    starts.push(start);
    cuts.forEach((cut, channel) => {
      const { fs, timeUnit, unit, name } = sources[channel];
      const values = stores[channel].subarray(
        series[channel].length * lengths[channel],
        starts.length * lengths[channel],
      );
      values.set(cut.values);
      series[channel].push(new Series(values, { fs, start: cut.start, timeUnit, unit, name }));
    });
  }
  if (starts.length === 0) throw new RangeError(`epochs: every epoch was left out: ${summaryOf(leftOut)}.`);
  const warnings = [
    ...sharedWarnings(sources),
    ...(leftOut.length > 0 ? [`Of ${count} epochs, left out ${summaryOf(leftOut)}.`] : []),
  ];
  return { ...resultOf('epochs', warnings), duration, starts: copyOf(starts), channels, series, leftOut };
}
