// The European Data Format, EDF+ and their 24-bit twin BDF: a text header, then records with a stretch of each signal.
import { type Field, tableOfFields } from '../memory-table.js';
import type { Format, Table } from '../table.js';
import { readEdfHeader } from './edf-header.js';
import { type EdfFile, readAnnotations, readChannels } from './edf-records.js';

const MAX_STEPS_PER_RECORD = 100;

/** When each record of an interrupted recording starts, counted from the first. */
function onsetsOf(file: EdfFile): Float64Array {
  const { records, duration } = file;
  const { onsets } = readAnnotations(file);
  const early = onsets.findIndex((onset, record) => !(onset - (onsets[record - 1] ?? -Infinity) > 0.999 * duration));
  if (early >= 0)
    throw new Error(`record ${early + 1} has no start time, or one before the end of the record that it follows.`);
  const span = onsets[records - 1] - onsets[0];
  if (duration > 0 && span > MAX_STEPS_PER_RECORD * records * duration)
    throw new Error(`its ${records} records of ${duration} s span ${span} s. That is too sparse for one series.`);
  return onsets.map((onset) => onset - onsets[0]);
}

function recordingOf(file: EdfFile): Table['recording'] {
  // The first sample lies a fraction of a second after the header's start. A file of scores alone has no samples.
  const delay = (): number => (file.signals.length > 0 && readAnnotations(file, 1).onsets[0]) || 0;
  return {
    startTime: () => new Date(file.start + Math.round(1000 * delay())).toJSON()?.replace(/(\.000)?Z$/, ''),
    annotations() {
      const origin = delay();
      const { annotations } = readAnnotations(file);
      for (const annotation of annotations) annotation.onset -= origin;
      return annotations.sort((a, b) => a.onset - b.onset);
    },
  };
}

export const edf: Format = {
  matches: (start, name) =>
    /^(0 {7}|\xffBIOSEMI)/.test(start) && (/\.[eb]df$/.test(name) || /^[^\n]{168}[ \d]\d\D/.test(start)),

  open(source) {
    const file = { ...readEdfHeader(source), descriptor: source.descriptor };
    const { signals, records, duration, isInterrupted, warnings } = file;
    const about = { recording: recordingOf(file), warnings };
    if (signals.length === 0) return { columns: [], read: () => [], cell: () => '', place: String, ...about };
    // EDF+ has records without a duration for single samples at any times.
    const isUneven = duration === 0;
    if (isUneven && !(isInterrupted && signals.every(({ samples }) => samples === 1)))
      throw new Error('its header is damaged at byte 244: the duration of a record is 0.');
    const onsets = isInterrupted ? onsetsOf(file) : undefined;
    const channels = signals.map((signal) => ({ ...signal, fs: Number((signal.samples / duration).toPrecision(12)) }));
    const fields = channels.map((channel): Field => {
      const { label, unit, fs, samples, warning } = channel;
      const values = (most = Infinity): Float64Array => {
        const count = Math.min(records, Math.ceil(most / samples));
        return readChannels(file, [channel], count, isUneven ? undefined : onsets)[0].subarray(0, most);
      };
      const name = label.replace(/\.+$/, '');
      return { name, unit, warning, values, type: 'number', isRaw: !onsets, fs: isUneven ? undefined : fs };
    });
    const place = (row: number): string => `sample ${row + 1}`;
    if (isUneven) {
      const times: Field = { name: 'time', unit: 's', type: 'number', values: (most) => onsets!.slice(0, most) };
      return { ...tableOfFields([...fields, times], { place }), ...about };
    }
    const readTogether = (indices: number[]): Float64Array[] =>
      readChannels(
        file,
        indices.map((index) => channels[index]),
        records,
        onsets,
      );
    return { ...tableOfFields(fields, { place, readTogether }), ...about };
  },
};
