// Records, one a line or in a list; lists of numbers or of rows; columns by name; and what pandas' to_json writes.
import { fieldOf, RATE_NAME, tableOfFields, tableOfGrid } from '../memory-table.js';
import { LIMITS, readWhole } from '../source.js';
import type { Format, Table } from '../table.js';

type Fields = Record<string, unknown>;

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
// Python writes NaN and Infinity, and people leave comments and commas. None of them is JSON.
const LOOSE = new RegExp(String.raw`${STRING}|NaN|Infinity|,(?=\s*[\]}])|//.*|^\x60{3}.*`, 'gm');
const STRICT: Record<string, string> = { NaN: 'null', Infinity: '1e999' };
const MAX_CELLS = 2e8;

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parse(text: string, firstLine = 1): unknown {
  const strict = /NaN|Infinity|,\s*[\]}]|\/\/|```/.test(text)
    ? text.replace(LOOSE, (token) => (token[0] === '"' ? token : (STRICT[token] ?? '')))
    : text;
  try {
    return JSON.parse(strict);
  } catch (cause) {
    const { message } = cause as Error;
    // V8 gives a position, or else quotes the text around the fault.
    const around = /\.\.\."(.*)"(\.\.\.)? is not/s.exec(message)?.[1];
    const position = Number(
      /position (\d+)/.exec(message)?.[1] ??
        (around ? strict.indexOf(around) + 10 : /end of JSON/.test(message) ? strict.length : 0),
    );
    const line = firstLine + (strict.slice(0, position).match(/\n/g)?.length ?? 0);
    const fault = position >= strict.trimEnd().length ? 'the JSON is cut short' : 'this is not valid JSON';
    throw new Error(`line ${line}: ${fault} (${message.replace(/\s+/g, ' ')}).`, { cause });
  }
}

function tableOfRecords(records: unknown[]): Table {
  const columns = new Map<string, unknown[]>();
  const spellings = new Map<string, string>();
  const add = (record: Fields, row: number, prefix: string): void => {
    for (const key in record) {
      const value = record[key];
      let name = prefix + key;
      if (isRecord(value) && !prefix) {
        add(value, row, `${name}.`);
        continue;
      }
      if (!columns.has(name)) {
        // A key in another letter case is the same column, unless one record has both.
        const earlier = spellings.get(name.trim().toLowerCase());
        if (earlier !== undefined && !Object.hasOwn(record, earlier.slice(prefix.length))) name = earlier;
        else {
          if (columns.size * records.length > MAX_CELLS)
            throw new Error(`its records have more than ${MAX_CELLS} cells.`);
          columns.set(name, new Array(records.length));
          spellings.set(name.trim().toLowerCase(), name);
        }
      }
      columns.get(name)![row] = value;
    }
  };
  records.forEach((record, row) => {
    if (!isRecord(record)) throw new Error(`item ${row + 1} is no record, as the first is.`);
    add(record, row, '');
  });
  return tableOfFields(
    [...columns].map(([name, values]) => fieldOf(name, values)),
    (row) => `record ${row + 1}`,
  );
}

function tableOfList(list: unknown[], header?: boolean): Table {
  if (isRecord(list[0])) return tableOfRecords(list);
  if (list.length > 0 && list.every(Array.isArray)) return tableOfGrid(list, header);
  return tableOfFields(list.length > 0 ? [fieldOf(undefined, list)] : [], (row) => `item ${row + 1}`);
}

function tableOfObject(root: Fields, header?: boolean): Table {
  if ('$bochner' in root) throw new Error('this is a saved result. Open it with load().');
  const { columns, data, index } = root;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    const fields = columns.map((name, place) =>
      fieldOf(
        String(name),
        data.map((row) => row[place]),
      ),
    );
    return tableOfFields(Array.isArray(index) ? [fieldOf('index', index), ...fields] : fields);
  }
  const lists = Object.entries(root).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const tables = lists.filter(([, [first]]) => typeof first === 'object' && first !== null);
  if (
    tables.length === 1 &&
    tables[0][1].length >= Math.max(...lists.map(([, list]) => list.length)) &&
    lists.filter(([, list]) => list.length === tables[0][1].length).length === 1
  )
    return tableOfList(tables[0][1], header);
  if (lists.length > 0 && tables.length === 0) return tableOfFields(lists.map(([name, list]) => fieldOf(name, list)));
  if (lists.length > 0)
    throw new Error(
      `it holds several tables or lists: ${lists.map(([name]) => `'${name}'`).join(', ')}. Keep one table in a file.`,
    );
  // pandas writes { column: { index: value } }, or { index: { column: value } }, or for one column { index: value }.
  const entries = Object.entries(root);
  const [[, first] = []] = entries;
  if (!isRecord(first)) return tableOfRecords(entries.map(([index, value]) => ({ index, value })));
  if (entries.every(([key]) => /^-?\d/.test(key)) && !Object.keys(first).every((key) => /^-?\d/.test(key)))
    return tableOfRecords(entries.map(([index, record]) => ({ index, ...(record as Fields) })));
  const keys = Object.keys(first);
  const fields = entries.map(([name, cells]) =>
    fieldOf(
      name,
      keys.map((key) => (cells as Fields | null)?.[key]),
    ),
  );
  return tableOfFields([fieldOf('index', keys), ...fields]);
}

export const json: Format = {
  matches: (start, name) => /\.(jsonl?|ndjson)$/.test(name) || /^(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"/.test(start),

  open(source, { header }) {
    const text = new TextDecoder().decode(readWhole(source, LIMITS.markup));
    if (text.trim() === '') throw new Error('the file holds no data.');
    const isRecordALine = /^\s*(\/\/.*\s*|```.*\s*)?\{.*\},?[ \t]*[\r\n]\s*\{/.test(text);
    const root = isRecordALine
      ? text
          .split(/\r\n?|\n/)
          .flatMap((line, index) =>
            /^\s*(\/\/|```|$)/.test(line) ? [] : [parse(line.replace(/,\s*$/, ''), index + 1)],
          )
      : parse(text);
    if (Array.isArray(root)) return tableOfList(root, header);
    if (!isRecord(root)) throw new Error('the file holds one value, and no table.');
    const table = tableOfObject(root, header);
    const fs = Number(Object.entries(root).find(([name]) => RATE_NAME.test(name))?.[1]);
    if (fs > 0) for (const column of table.columns) column.fs = fs;
    return table;
  },
};
