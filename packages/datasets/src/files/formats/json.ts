// Records, one a line or in a list; lists of numbers or of rows; columns by name; and what pandas' to_json writes.
import { fieldOf, RATE_NAME, requireCells, tableOfFields, tableOfGrid } from '../memory-table.js';
import { LIMITS, readWhole, textOf } from '../source.js';
import type { Format, Table } from '../table.js';

type Fields = Record<string, unknown>;

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
// Python writes NaN and Infinity, and people leave comments and commas. None of them is JSON.
const LOOSE = new RegExp(String.raw`${STRING}|NaN|Infinity|,(?=\s*[\]}])|//.*|^\x60{3}.*`, 'gm');
const STRICT: Record<string, string> = { NaN: 'null', Infinity: '1e999' };
// Each becomes an object, and a full heap would end the process.
const MAX_VALUES = 50e6;
const [COMMA, BRACKET, BRACE] = Buffer.from(',[{');

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function requireFewValues(bytes: Buffer): void {
  let count = 0;
  for (let at = bytes.length > MAX_VALUES ? 0 : Infinity; at < bytes.length; at++)
    if ((bytes[at] === COMMA || bytes[at] === BRACKET || bytes[at] === BRACE) && ++count > MAX_VALUES)
      throw new Error(`it has more values than the limit for JSON, ${MAX_VALUES / 1e6} million. Split it into parts.`);
}

function parseLoosely(text: string, firstLine: number): unknown {
  const strict = text.replace(LOOSE, (token) => (token[0] === '"' ? token : (STRICT[token] ?? '')));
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

/** Parses each text, which starts on the line after the one before it. Once one is no strict JSON, the rest may not be. */
function parseEach(texts: string[]): unknown[] {
  const values: unknown[] = [];
  let line = 0;
  try {
    for (; line < texts.length; line++) if (texts[line]) values.push(JSON.parse(texts[line]));
  } catch {
    for (; line < texts.length; line++)
      if (texts.length === 1 || !/^\s*(\/\/|```|$)/.test(texts[line]))
        values.push(parseLoosely(texts[line].trimEnd().replace(/,$/, texts.length > 1 ? '' : ','), line + 1));
  }
  return values;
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
      let column = columns.get(name);
      if (!column) {
        // A key in another letter case is the same column, unless one record has both.
        const earlier = spellings.get(name.trim().toLowerCase());
        if (earlier !== undefined && !Object.hasOwn(record, earlier.slice(prefix.length))) name = earlier;
        else {
          requireCells(records.length, columns.size + 1);
          columns.set(name, new Array(records.length));
          spellings.set(name.trim().toLowerCase(), name);
        }
        column = columns.get(name)!;
      }
      column[row] = value;
    }
  };
  records.forEach((record, row) => {
    if (!isRecord(record)) throw new Error(`item ${row + 1} is no record, as the first is.`);
    add(record, row, '');
  });
  return tableOfFields(
    [...columns].map(([name, values]) => fieldOf(name, values)),
    { place: (row) => `record ${row + 1}` },
  );
}

function tableOfList(list: unknown[], header?: boolean): Table {
  if (isRecord(list[0])) return tableOfRecords(list);
  if (list.length > 0 && list.every(Array.isArray)) return tableOfGrid(list, header);
  return tableOfFields(list.length > 0 ? [fieldOf(undefined, list)] : [], { place: (row) => `item ${row + 1}` });
}

function tableOfObject(root: Fields, header?: boolean): Table {
  if ('$bochner' in root) throw new Error('this is a saved result. Open it with load().');
  const { columns, data, index } = root;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    requireCells(data.length, columns.length);
    const fields = columns.map((name, place) =>
      fieldOf(
        [name]
          .flat()
          .filter((part) => !isRecord(part) && !Array.isArray(part))
          .join('.'),
        data.map((row) => row[place]),
      ),
    );
    return tableOfFields(Array.isArray(index) ? [fieldOf('index', index), ...fields] : fields);
  }
  const lists = Object.entries(root).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const tables = lists.filter(([, [first]]) => typeof first === 'object' && first !== null);
  if (tables.length === 1 && lists.filter(([, list]) => list.length >= tables[0][1].length).length === 1)
    return tableOfList(tables[0][1], header);
  if (lists.length > 0 && tables.length === 0) return tableOfFields(lists.map(([name, list]) => fieldOf(name, list)));
  if (lists.length > 0)
    throw new Error(
      `it holds several tables or lists: ${lists
        .slice(0, 20)
        .map(([name]) => `'${name}'`)
        .join(', ')}. Keep one table in a file.`,
    );
  // pandas writes { column: { index: value } }, or { index: { column: value } }, or for one column { index: value }.
  const entries = Object.entries(root);
  const [[, first] = []] = entries;
  if (!isRecord(first)) return tableOfRecords(entries.map(([index, value]) => ({ index, value })));
  if (entries.every(([key]) => /^-?\d/.test(key)) && !Object.keys(first).every((key) => /^-?\d/.test(key)))
    return tableOfRecords(entries.map(([index, record]) => ({ index, ...(record as Fields) })));
  const keys = [...new Set(entries.flatMap(([, cells]) => (isRecord(cells) ? Object.keys(cells) : [])))];
  requireCells(keys.length, entries.length);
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
    const bytes = readWhole(source, LIMITS.markup);
    requireFewValues(bytes);
    const text = textOf(bytes);
    if (text.trim() === '') throw new Error('the file holds no data.');
    const isRecordALine = /^\s*((\/\/|```).*[\r\n]\s*)?\{.*\},?[ \t]*[\r\n]\s*\{/.test(text);
    const root = isRecordALine ? parseEach(text.split(/\r\n?|\n/)) : parseEach([text])[0];
    if (Array.isArray(root)) return tableOfList(root, header);
    if (!isRecord(root)) throw new Error('the file holds one value, and no table.');
    const table = tableOfObject(root, header);
    const [, rate] = Object.entries(root).find(([name]) => RATE_NAME.test(name)) ?? [];
    const fs = typeof rate === 'object' ? NaN : Number(rate);
    if (fs > 0 && fs < Infinity) for (const column of table.columns) column.fs = fs;
    return table;
  },
};
