// The text header of EDF, EDF+ and their 24-bit twin BDF.
import { startOfDay } from '../dates.js';
import { readBytes, requireBytes, type Source } from '../source.js';

export interface Signal {
  label: string;
  unit: string;
  /** The physical value is `shift` + `gain` × the stored one. */
  gain: number;
  shift: number;
  /** In one record: how many there are, and at which byte they start. */
  samples: number;
  start: number;
  warning?: string;
}

export interface EdfHeader {
  signals: Signal[];
  /** The signals that hold annotations. */
  annotated: Signal[];
  type: string;
  bytes: number;
  records: number;
  recordBytes: number;
  /** Of a record, in seconds. */
  duration: number;
  isInterrupted: boolean;
  /** Milliseconds since 1970 by the recorder's clock, or NaN. */
  start: number;
  warnings: string[];
}

const BLOCK = 256;
const ANNOTATIONS = /^[EB]DF Annotations$/;

const isCount = (value: number): boolean => Number.isInteger(value) && value > 0;

/** Two digits mean 1985 to 2084. EDF+ gives the whole year too, among what identifies the recording. */
function startOf(date: string, clock: string, recording: string): number {
  const [[day, month, short], [hour, minute, second]] = [date, clock].map((text) =>
    (text.match(/\d+/g) ?? []).map(Number),
  );
  const whole = Number(/^Startdate \d\d-[a-z]{3}-(\d{4})/i.exec(recording)?.[1]);
  const year = whole % 100 === (short ?? whole % 100) ? whole : short + (short < 85 ? 2000 : 1900);
  const seconds = hour < 24 && minute < 60 && second < 61 ? 3600 * hour + 60 * minute + second : NaN;
  return startOfDay(year, month - 1, day) + 1000 * seconds;
}

export function readEdfHeader({ descriptor, size }: Source): EdfHeader {
  requireBytes(size, BLOCK, 'its header');
  let header = readBytes(descriptor, 0, BLOCK).toString('latin1');
  const text = (at: number, length: number): string =>
    header
      .slice(at, at + length)
      .replaceAll('\0', ' ')
      .trim();
  const number = (what: string, at: number, length: number, holds?: (value: number) => boolean): number => {
    const value = Number(text(at, length).replace(',', '.') || NaN);
    if (Math.abs(value) < 1e99 && (holds?.(value) ?? true)) return value;
    throw new Error(`its header is damaged at byte ${at}: ${what} is '${text(at, length)}'.`);
  };
  const count = number('the number of signals', 252, 4, (value) => isCount(value) && value < 1e4);
  const bytes = number(`the size for ${count} signals`, 184, 8, (value) => value === BLOCK * (count + 1));
  requireBytes(size, bytes, 'its header');
  header = readBytes(descriptor, 0, bytes).toString('latin1');
  const sampleBytes = header[0] === '\xff' ? 3 : 2;
  let recordBytes = 0;
  const all = Array.from({ length: count }, (_, signal): Signal => {
    // Each field is given for all the signals before the next field begins.
    const at = (before: number, length = 8): [number, number] => [BLOCK + before * count + signal * length, length];
    const label = text(...at(0, 16));
    const samples = number(`the sample count of '${label}'`, ...at(216), isCount);
    const stored = { label, unit: '', gain: 1, shift: 0, samples, start: recordBytes };
    recordBytes += samples * sampleBytes;
    if (ANNOTATIONS.test(label)) return stored;
    const [low, high, storedLow, storedHigh] = [104, 112, 120, 128].map((before) =>
      number(`a limit of '${label}'`, ...at(before)),
    );
    // The standard forbids it, but recorders write this for a channel that was not in use.
    if (low === high || Math.abs(storedHigh - storedLow) < 1)
      return { ...stored, warning: `'${label}' has equal limits in the header, so its values are the stored ones.` };
    const gain = (high - low) / (storedHigh - storedLow);
    return { ...stored, unit: text(...at(96)).replace('Âµ', 'µ'), gain, shift: low - gain * storedLow };
  });
  // A recorder that was never stopped leaves −1.
  const declared = number('the number of records', 236, 8, (value) => value === -1 || isCount(value));
  const whole = Math.floor((size - bytes) / recordBytes);
  const records = declared < 0 ? Math.max(1, whole) : declared;
  if (whole < records) requireBytes(size, bytes + (whole + 1) * recordBytes, `record ${whole + 1} of ${records}`);
  return {
    signals: all.filter(({ label }) => !ANNOTATIONS.test(label)),
    annotated: all.filter(({ label }) => ANNOTATIONS.test(label)),
    type: `<i${sampleBytes}`,
    bytes,
    records,
    recordBytes,
    duration: number('the duration of a record', 244, 8, (value) => value === 0 || value > 1e-12),
    isInterrupted: /^[EB]DF\+D/.test(text(192, 44)),
    start: startOf(text(168, 8), text(176, 8), text(88, 80)),
    warnings:
      whole > records
        ? [`The header declares ${records} records. The ${whole - records} after them were left out.`]
        : [],
  };
}
