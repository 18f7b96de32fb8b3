import { format, inspect, types } from 'node:util';
import { pathToFileURL } from 'node:url';
import { installation } from '../installation.js';

/** The content of Jupyter's `error` message. */
export type Failure = { ename: string; evalue: string; traceback: string[] };

const NOT_THE_USERS = [
  'node:',
  'at evalmachine',
  'node_modules',
  '(<anonymous>)',
  `${pathToFileURL(installation.root).href}/packages/`,
];

export function failureOf(thrown: unknown): Failure {
  if (!types.isNativeError(thrown))
    return { ename: 'Error', evalue: inspect(thrown), traceback: [`Uncaught ${inspect(thrown)}`] };
  const frames = (thrown.stack ?? '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !NOT_THE_USERS.some((part) => line.includes(part)));
  // Lines of the compiled cell are not those that the user sees.
  const traceback = [
    `${thrown.name}: ${thrown.message}`,
    ...frames.map((line) => line.replace(/ \(evalmachine.*/, '')),
  ];
  return { ename: thrown.name, evalue: thrown.message, traceback };
}

/** From what tslab reports: a thrown value alone, or a format string with its fields for each compiler error. */
export function failureOfReports(reports: unknown[][]): Failure {
  if (reports[0].length === 1) return failureOf(reports[0][0]);
  const lines = reports.map((report) => format(...report));
  return {
    ename: 'TypeScriptError',
    evalue: lines.join('\n'),
    traceback: ['TypeScriptError: the cell was not run.', ...lines],
  };
}
