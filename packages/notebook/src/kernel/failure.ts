import { format, inspect, types } from 'node:util';
import { framesOf, isUsers } from './frames.js';

/** The content of Jupyter's `error` message. */
export type Failure = { ename: string; evalue: string; traceback: string[] };

export function failureOf(thrown: unknown): Failure {
  if (!types.isNativeError(thrown) && !(thrown instanceof Error))
    return { ename: 'Error', evalue: inspect(thrown), traceback: [`Uncaught ${inspect(thrown)}`] };
  const [ename, evalue] = [String(thrown.name), String(thrown.message)];
  // Lines of the compiled cell are not those that the user sees.
  const frames = framesOf(String(thrown.stack))
    .filter((frame) => isUsers(frame) && !/at (async )?evalmachine/.test(frame))
    .map((frame) => frame.replace(/ \(evalmachine.*/, ''));
  return { ename, evalue, traceback: [`${ename}: ${evalue}`, ...frames] };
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
