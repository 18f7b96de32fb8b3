// The records of an EDF file, each with a stretch of every signal.
import { allocate, allocateShared, checkpoint, requireMemory, runTiles, type Task } from '@bochner/numerics';
import { unpackInto } from '../binary.js';
import { roomToUnpack, STAGED_BYTES } from '../simd-values.js';
import { readBytes } from '../source.js';
import type { Annotation } from '../table.js';
import type { EdfHeader, Signal } from './edf-header.js';

export interface EdfFile extends EdfHeader {
  descriptor: number;
}

/** A signal with its rate, in samples a second. */
export type Channel = Signal & { fs: number };

interface Reading {
  file: EdfFile;
  channels: Channel[];
  results: Float64Array[];
  records: number;
  onsets?: Float64Array;
}

// From this many unwanted bytes in a record on, skipping them is worth one read for each record.
const SKIPPED_FROM_BYTES = 2 ** 13;
const THREADS_FROM_SAMPLES = 2 ** 17;
const NS_PER_SAMPLE = 2;
const MAX_ANNOTATIONS = 5e6;
const STAMP = /^([+-]?[\d.]+)(?:\x15([\d.]*))?$/; // eslint-disable-line no-control-regex

const batchOf = ({ recordBytes }: EdfFile): number => Math.max(1, Math.floor(STAGED_BYTES / recordBytes));

/**
 * Calls `visit` for batches of the records from `first` to before `end`. Of the first record of a batch, `bytes` hold at least
 * `signals`, from `origin` on, and the others follow at the file's own distance.
 */
function eachBatch(
  file: EdfFile,
  signals: readonly Signal[],
  [first, end]: [number, number],
  visit: (bytes: Buffer, origin: number, first: number, count: number) => void,
): void {
  const { descriptor, recordBytes, type } = file;
  const from = Math.min(...signals.map(({ start }) => start));
  const length = Math.max(...signals.map(({ start, samples }) => start + samples * Number(type[2]))) - from;
  const batch = recordBytes - length >= SKIPPED_FROM_BYTES ? 1 : Math.min(end - first, batchOf(file));
  const bytes = roomToUnpack((batch - 1) * recordBytes + length);
  for (let record = first; record < end; record += batch) {
    readBytes(descriptor, file.bytes + record * recordBytes + from, bytes.length, bytes);
    visit(bytes, -from, record, Math.min(batch, end - record));
  }
}

function placeOf({ fs, samples }: Channel, record: number, onsets?: Float64Array): number {
  return onsets ? Math.round(onsets[record] * fs) : record * samples;
}

export const readBatch: Task<Reading> = {
  module: import.meta.url,
  name: 'readBatch',
  run({ file, channels, results, records, onsets }, tile) {
    const first = tile * batchOf(file);
    const { type, recordBytes: gap } = file;
    eachBatch(file, channels, [first, Math.min(records, first + batchOf(file))], (bytes, origin, from, batch) => {
      // The records of an interrupted recording do not follow each other in the result.
      const runs = onsets ? 1 : batch;
      for (let done = 0; done < batch; done += runs)
        channels.forEach((channel, index) => {
          const { start, samples: count, gain, shift } = channel;
          const packed = { type, offset: origin + done * gap + start, count, gain, shift, runs, gap };
          unpackInto(results[index], placeOf(channel, from + done, onsets), bytes, packed);
        });
    });
  },
};

/** The first `records` records of each channel. With `onsets`, the time between records is NaN. */
export function readChannels(
  file: EdfFile,
  channels: Channel[],
  records: number,
  onsets?: Float64Array,
): Float64Array[] {
  const lengths = channels.map((channel) => placeOf(channel, records - 1, onsets) + channel.samples);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  requireMemory(`reading ${total} samples`, total, 'Read fewer channels.');
  const isShared = total > THREADS_FROM_SAMPLES;
  const results = lengths.map(isShared ? allocateShared : allocate);
  if (onsets) for (const values of results) values.fill(NaN);
  const nanoseconds = isShared ? NS_PER_SAMPLE * total : 0;
  const tiles = channels.length > 0 ? Math.ceil(records / batchOf(file)) : 0;
  runTiles(readBatch, { file, channels, results, records, onsets }, { label: 'Reading', tiles, nanoseconds });
  return results;
}

/** The annotations of the first `records` records, and when each starts or else NaN. Both count from the header's start. */
export function readAnnotations(
  file: EdfFile,
  records = file.records,
): { annotations: Annotation[]; onsets: Float64Array } {
  const [annotations, onsets]: [Annotation[], Float64Array] = [[], allocate(records).fill(NaN)];
  if (file.annotated.length === 0) return { annotations, onsets };
  function readRecord(bytes: Buffer, origin: number, record: number): void {
    if (record % 1024 === 0) checkpoint();
    const texts = file.annotated.map(({ start, samples }) =>
      bytes.toString('utf8', origin + start, origin + start + samples * Number(file.type[2])),
    );
    (texts.join('\0').match(/[^\0]+/g) ?? []).forEach((list, index) => {
      const [stamp, ...notes] = list.split('\x14');
      const [, onset, length] = STAMP.exec(stamp.trim()) ?? [];
      if (!Number.isFinite(Number(onset) + Number(length || 0)))
        throw new Error(`the annotations in record ${record + 1} are damaged.`);
      // The first annotation of a record is empty, and keeps its time.
      if (index === 0 && !notes[0]) onsets[record] = Number(onset);
      const duration = length ? Number(length) : undefined;
      for (const text of notes.filter(Boolean))
        if (annotations.push({ onset: Number(onset), duration, text }) > MAX_ANNOTATIONS)
          throw new Error(`it has more annotations than the limit of ${MAX_ANNOTATIONS / 1e6} million.`);
    });
  }
  eachBatch(file, file.annotated, [0, records], (bytes, origin, first, count) => {
    for (let done = 0; done < count; done++) readRecord(bytes, origin + done * file.recordBytes, first + done);
  });
  return { annotations, onsets };
}
