// Printing, as Node does it.
import { format, inspect } from 'node-inspect-extracted';
import type { Output } from '../payload.js';

const MOST_CHARACTERS = 200_000;
const UNBATCHED_WRITES = 100;
const BATCH_MS = 50;

type Stream = Extract<Output, { type: 'stream' }>;

function table(data: object): string {
  const rows = Object.entries(data).map(([index, row]): [string, Record<string, unknown>] => [
    index,
    typeof row === 'object' && row !== null ? row : { Values: row },
  ]);
  const names = [...new Set(rows.flatMap(([, row]) => Object.keys(row)))];
  const entry = (value: unknown): string => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  const lines = [
    ['(index)', ...names],
    ...rows.map(([index, row]) => [index, ...names.map((name) => (name in row ? entry(row[name]) : ''))]),
  ];
  const widths = lines[0].map((_, column) => lines.reduce((widest, line) => Math.max(widest, line[column].length), 0));
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [head, ...body] = lines.map(
    (line) => `│ ${line.map((text, column) => text.padEnd(widths[column])).join(' │ ')} │`,
  );
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** Sends what is printed to the page, in batches once there is much of it, and only so much for one cell. */
export function captureConsole(send: (output: Output) => void): { startCell(): void; flush(): void } {
  let pending: Stream | undefined;
  let [characters, writes, flushed] = [0, 0, 0];
  function flush(): void {
    if (pending) send(pending);
    [pending, flushed] = [undefined, performance.now()];
  }
  const printer =
    (name: Stream['name']) =>
    (...values: unknown[]): void => {
      if (characters > MOST_CHARACTERS) return;
      const line = `${format(...values)}\n`;
      const room = MOST_CHARACTERS - characters;
      const isCut = (characters += line.length) > MOST_CHARACTERS;
      const text = isCut ? `${line.slice(0, room)}\n… The rest of this output is left out.\n` : line;
      if (pending && pending.name !== name) flush();
      pending = { type: 'stream', name, text: (pending?.text ?? '') + text };
      if (isCut || ++writes < UNBATCHED_WRITES || performance.now() - flushed > BATCH_MS) flush();
    };
  const [log, error] = [printer('stdout'), printer('stderr')];
  const timers = new Map<string, number>();
  Object.assign(console, {
    log,
    info: log,
    debug: log,
    error,
    warn: error,
    dir: (value: unknown, options?: object) => log(inspect(value, options)),
    table: (data: unknown) => log(typeof data === 'object' && data !== null ? table(data) : data),
    assert: (holds: unknown, ...values: unknown[]) =>
      holds || error(['Assertion failed', format(...values)].filter(Boolean).join(': ')),
    time: (label = 'default') => timers.set(label, performance.now()),
    timeEnd: (label = 'default') => log(`${label}: ${(performance.now() - timers.get(label)!).toFixed(1)}ms`),
  });
  return { flush, startCell: () => void (characters = writes = 0) };
}
