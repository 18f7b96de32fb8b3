// The European Data Format, EDF+ and their 24-bit twin BDF: a text header, then records with a stretch of each signal.
import { checkpoint } from '@bochner/numerics';
import { room, unpack } from '../binary.js';
import { tableOfFields } from '../memory-table.js';
import { readBytes, requireBytes, type Source } from '../source.js';
import type { Annotation, Format } from '../table.js';

interface Signal {
  label: string;
  unit: string;
  /** The physical value is `offset` + `gain` × the stored one. */
  gain: number;
  offset: number;
  /** In one record: how many there are, and at which byte they start. */
  samples: number;
  start: number;
}

interface Header {
  signals: Signal[];
  type: string;
  bytes: number;
  records: number;
  recordBytes: number;
  /** Of a record, in seconds. */
  duration: number;
  isInterrupted: boolean;
  startTime?: string;
}

const BLOCK = 256;
const BATCH_BYTES = 2 ** 22;
// From this size on, a record's other signals are worth skipping at the price of one read for each record.
const SKIPPED_FROM_BYTES = 2 ** 14;
const MAX_STEPS_PER_RECORD = 100;
const ANNOTATIONS = /^[EB]DF Annotations$/;

function readHeader({ descriptor, size }: Source): Header {
  requireBytes(size, BLOCK, 'its header');
  let header = readBytes(descriptor, 0, BLOCK);
  const text = (at: number, length: number): string =>
    header
      .toString('latin1', at, at + length)
      .replaceAll('\0', ' ')
      .trim();
  const number = (
    what: string,
    at: number,
    length: number,
    holds: (value: number) => boolean = Number.isFinite,
  ): number => {
    const value = Number(text(at, length).replace(',', '.') || NaN);
    if (holds(value)) return value;
    throw new Error(`its header is damaged at byte ${at}: ${what} is '${text(at, length)}'.`);
  };
  const isCount = (value: number): boolean => Number.isInteger(value) && value > 0;
  const count = number('the number of signals', 252, 4, isCount);
  const bytes = BLOCK * (count + 1);
  requireBytes(size, bytes, 'its header');
  header = readBytes(descriptor, 0, bytes);
  const sampleBytes = header[0] === 0xff ? 3 : 2;
  let recordBytes = 0;
  const signals = Array.from({ length: count }, (_, signal): Signal => {
    // Each field is given for all the signals before the next field begins.
    const at = (before: number, length = 8): [number, number] => [BLOCK + before * count + signal * length, length];
    const label = text(...at(0, 16));
    const samples = number(`the sample count of '${label}'`, ...at(216), isCount);
    const start = (recordBytes += samples * sampleBytes) - samples * sampleBytes;
    if (ANNOTATIONS.test(label)) return { label, unit: '', gain: 1, offset: 0, samples, start };
    const [low, high, storedLow] = [104, 112, 120].map((before) => number(`a limit of '${label}'`, ...at(before)));
    const storedHigh = number(`a limit of '${label}'`, ...at(128), (value) => Math.abs(value - storedLow) > 0);
    const gain = (high - low) / (storedHigh - storedLow);
    return { label, unit: text(...at(96)).replace('Âµ', 'µ'), gain, offset: low - gain * storedLow, samples, start };
  });
  // A recorder that was never stopped leaves −1.
  const declared = number('the number of records', 236, 8, (value) => value === -1 || isCount(value));
  const records = declared < 0 ? Math.floor((size - bytes) / recordBytes) : declared;
  const whole = Math.floor((size - bytes) / recordBytes);
  if (whole < records) requireBytes(size, bytes + (whole + 1) * recordBytes, `record ${whole + 1} of ${records}`);
  const [day, month, year, ...clock] = text(168, 16).match(/\d\d/g) ?? [];
  return {
    signals,
    type: `<i${sampleBytes}`,
    bytes,
    records,
    recordBytes,
    duration: number('the duration of a record', 244, 8, (value) => value >= 0),
    isInterrupted: /^[EB]DF\+D/.test(text(192, 44)),
    startTime:
      clock.length === 3 ? `${Number(year) < 85 ? 20 : 19}${year}-${month}-${day}T${clock.join(':')}` : undefined,
  };
}

/** Calls `visit` with the bytes of one signal in each of the first `records` records. */
function eachRecord(
  { descriptor }: Source,
  { bytes, recordBytes, type }: Header,
  { start, samples }: Signal,
  records: number,
  visit: (own: Buffer, record: number) => void,
): void {
  const length = samples * Number(type[2]);
  const batch = recordBytes >= SKIPPED_FROM_BYTES ? 1 : Math.min(records, Math.ceil(BATCH_BYTES / recordBytes));
  const buffer = Buffer.allocUnsafeSlow(Math.max(0, batch - 1) * recordBytes + length);
  for (let record = 0; record < records; record++) {
    const at = (record % batch) * recordBytes;
    if (at === 0) {
      checkpoint();
      readBytes(descriptor, bytes + record * recordBytes + start, buffer.length, buffer);
    }
    visit(buffer.subarray(at, at + length), record);
  }
}

/** The annotations, and when each record starts. Both count seconds from the first sample. */
function readAnnotations(source: Source, header: Header): { annotations: Annotation[]; onsets: number[] } {
  const [annotations, onsets]: [Annotation[], number[]] = [[], []];
  for (const signal of header.signals.filter(({ label }) => ANNOTATIONS.test(label))) {
    eachRecord(source, header, signal, header.records, (own, record) => {
      for (const list of own.toString('utf8').match(/[^\0]+/g) ?? []) {
        const [times, ...texts] = list.split('\x14');
        const [onset, duration] = times.split('\x15').map(Number);
        if (!Number.isFinite(onset)) throw new Error(`the annotations in record ${record + 1} are damaged.`);
        onsets[record] ??= onset;
        for (const text of texts.filter(Boolean)) annotations.push({ onset: onset - (onsets[0] ?? 0), duration, text });
      }
    });
  }
  return {
    annotations: annotations.sort((a, b) => a.onset - b.onset),
    onsets: Array.from(onsets, (onset) => onset - onsets[0]),
  };
}

function onsetsOf(source: Source, header: Header): number[] {
  const { records, duration } = header;
  const { onsets } = readAnnotations(source, header);
  for (let record = 0; record < records; record++) {
    if (!(onsets[record] >= (onsets[record - 1] ?? -Infinity) + 0.999 * duration))
      throw new Error(`record ${record + 1} has no start time, or one before the end of the record that it follows.`);
  }
  if (onsets[records - 1] > MAX_STEPS_PER_RECORD * records * duration)
    throw new Error(
      `its ${records} records of ${duration} s span ${onsets[records - 1]} s. That is too sparse for one series.`,
    );
  return onsets;
}

export const edf: Format = {
  matches: (start, name) =>
    /^(0 {7}|\xffBIOSEMI)/.test(start) && (/\.[eb]df$/.test(name) || /^[^\n]{168}[ \d]\d\D/.test(start)),

  open(source) {
    const header = readHeader(source);
    const { records, duration, type, startTime } = header;
    const signals = header.signals.filter(({ label }) => !ANNOTATIONS.test(label));
    const recording = { startTime, annotations: () => readAnnotations(source, header).annotations };
    if (signals.length === 0) return { columns: [], read: () => [], cell: () => '', place: String, recording };
    if (duration === 0) throw new Error('its header is damaged at byte 244: the duration of a record is 0.');
    const onsets = header.isInterrupted ? onsetsOf(source, header) : undefined;
    const fields = signals.map((signal) => {
      const { label, unit, samples, gain, offset } = signal;
      const fs = Number((samples / duration).toPrecision(12));
      const placeOf = (record: number): number => (onsets ? Math.round(onsets[record] * fs) : record * samples);
      const values = (most = Infinity): Float64Array => {
        const count = Math.min(records, Math.ceil(most / samples));
        const all = room(placeOf(count - 1) + samples);
        if (onsets) all.fill(NaN);
        eachRecord(source, header, signal, count, (own, record) => {
          const part = unpack(own, { type, offset: 0, count: samples }, all.subarray(placeOf(record)));
          for (let index = 0; index < samples; index++) part[index] = offset + gain * part[index];
        });
        return all.subarray(0, most);
      };
      return { name: label.replace(/\.+$/, ''), unit, fs, values };
    });
    return { ...tableOfFields(fields, (row) => `sample ${row + 1}`), recording };
  },
};
