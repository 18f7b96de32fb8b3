import { is, readOptions, type Result, resultOf } from '@bochner/numerics';
import type { Series } from '@bochner/spectral';
import { readChannels, sortColumns, TIME_RULES, type TimeOptions } from './channels.js';
import { findColumn } from './columns.js';
import { isColumn, withTable } from './open.js';
import type { Annotation } from './table.js';

/** Which channels `readRecording` takes, and how it reads the file. */
export interface ReadRecordingOptions extends TimeOptions {
  /** By name or by position from 1. Default: all. */
  channels?: readonly (string | number)[];
}

/** The channels of a file, with the events that it marks. */
export interface Recording extends Result<'recording'> {
  /** Each with its own name, rate and unit. */
  channels: Series[];
  annotations: Annotation[];
  /** Of the first sample, by the recorder's clock, such as '2009-08-12T16:15:00'. */
  startTime?: string;
}

const RULES = { channels: is.listOf(isColumn), ...TIME_RULES };

/** Reads every channel of an EDF or WAV file, or every column of numbers in a table, as a series. */
export async function readRecording(path: string, options: ReadRecordingOptions = {}): Promise<Recording> {
  const settings = readOptions('readRecording', options, RULES);
  return withTable('readRecording', path, settings, (table) => {
    const chosen = settings.channels?.map((wanted) => findColumn(table, wanted));
    const { times, values } = sortColumns(table, chosen ?? [], settings);
    const columns = chosen ?? values;
    if (columns.length === 0 && !table.recording) throw new Error('found no column of numbers.');
    return {
      ...resultOf('recording', table.warnings),
      channels: readChannels(table, columns, { times }, settings),
      annotations: table.recording?.annotations() ?? [],
      startTime: table.recording?.startTime?.(),
    };
  });
}
