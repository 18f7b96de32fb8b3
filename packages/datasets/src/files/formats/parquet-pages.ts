// The pages of one chunk of a flat Parquet column. hyparquet reads their headers and their plain values. Its reader of
// whole pages is not used: it makes an object of each value, and trusts counts that a damaged file can make endless.
import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { CompressionCodec, Compressors, SchemaElement } from 'hyparquet';
import { compressors, decompressZstd } from 'hyparquet-compressors';
import { parquetHeader } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage, readDataPage } from 'hyparquet/src/datapage.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { uncompressSync } from 'snappy';
import { unpackInto, viewOf } from '../binary.js';
import { MILLISECONDS } from '../dates.js';
import { readBytes } from '../source.js';

export interface Chunk {
  firstRow: number;
  rows: number;
  /** In bytes. */
  start: number;
  length: number;
  unpacked: number;
  codec: CompressionCodec;
}

type Encoding = Parameters<typeof readDataPage>[1]['encoding'];

// None of these writes past the size that the page declares.
const CODECS: Compressors = {
  ...compressors,
  // hyparquet's own grows a WebAssembly memory, and that slows every typed array of the thread.
  SNAPPY(packed, size) {
    check(readVarInt({ view: viewOf(packed), offset: 0 }) === size, 'the size of a page');
    return uncompressSync(packed, { copyOutputData: true }) as Buffer;
  },
  GZIP: (packed, size) => gunzipSync(packed, { maxOutputLength: size }),
  BROTLI: (packed, size) => brotliDecompressSync(packed, { maxOutputLength: size }),
  ZSTD: (packed, size) => decompressZstd(packed, new Uint8Array(size)),
};
const PARSERS = { ...DEFAULT_PARSERS, timestampFromNanoseconds: (ticks: bigint) => Number(ticks) / 1e6 };
const TICKS_PER_MILLISECOND: Record<string, number> = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const WORDS: Record<string, string> = { INT32: '<i4', INT64: '<i8', FLOAT: '<f4', DOUBLE: '<f8' };
const MAX_INDEX_BITS = 25;

function meaningOf({ logical_type, converted_type }: SchemaElement): string {
  return logical_type?.type === 'TIMESTAMP'
    ? `TIMESTAMP_${logical_type.unit}`
    : logical_type?.type === 'INTEGER' && !logical_type.isSigned
      ? 'UINT'
      : (logical_type?.type ?? converted_type ?? '');
}

/** Nothing for text and all else. */
export function typeOf(element: SchemaElement): 'date' | 'number' | undefined {
  const [type, meaning] = [element.type ?? '', meaningOf(element)];
  if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return 'date';
  return Object.hasOwn(WORDS, type) || /^(DECIMAL|FLOAT16)/.test(meaning) ? 'number' : undefined;
}

function check(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`${what} is wrong`);
}

/** `count` numbers of `width` bits, from runs of equal ones and of packed ones. */
function readRuns(given: Uint8Array, width: number, count: number): Int32Array {
  check(width <= MAX_INDEX_BITS, 'the width of an index');
  // Each number is cut from four bytes.
  const view = viewOf(Buffer.concat([given], given.length + 4));
  const [reader, numbers, mask] = [{ view, offset: 0 }, new Int32Array(count), (1 << width) - 1];
  for (let seen = 0; seen < count;) {
    check(reader.offset < given.length, 'the length of a run');
    const header = readVarInt(reader);
    const [isPacked, at] = [header & 1, reader.offset];
    const end = Math.min(count, seen + (header >>> 1) * (isPacked ? 8 : 1));
    if (isPacked)
      for (let index = seen, bit = 0; index < end; index++, bit += width)
        numbers[index] = (view.getInt32(at + (bit >>> 3), true) >>> (bit & 7)) & mask;
    else numbers.fill(view.getInt32(at, true) & mask, seen, end);
    reader.offset += isPacked ? (header >>> 1) * width : (width + 7) >> 3;
    seen = end;
  }
  return numbers;
}

/** Whether they start with one run of `count` ones, as the levels of a page without gaps do. */
function isAllOnes(runs: Uint8Array, count: number): boolean {
  const reader = { view: viewOf(runs), offset: 0 };
  return runs.length > 0 && readVarInt(reader) === 2 * count && runs[reader.offset] === 1;
}

/** Fills `into` with values that are not in a dictionary: as numbers, or else as their places among `texts`. */
function readValues(
  bytes: Uint8Array,
  encoding: Encoding,
  element: SchemaElement,
  into: Float64Array,
  texts?: unknown[],
): void {
  const count = into.length;
  const required = { element: { ...element, repetition_type: 'REQUIRED' as const }, children: [], count: 1, path: [] };
  const decoder = { type: element.type!, element, schemaPath: [required, required], parsers: PARSERS } as never;
  const header = { num_values: count, encoding } as never;
  const meaning = meaningOf(element);
  const isWord = !texts && Object.hasOwn(WORDS, element.type!) && !/^(UINT|DECIMAL)/.test(meaning);
  const stored =
    encoding === 'RLE'
      ? Array.from(readRuns(bytes.subarray(4), 1, count), Boolean)
      : encoding === 'PLAIN' && isWord
        ? bytes
        : readDataPage(bytes, header, decoder).dataPage;
  if (!isWord) {
    const values = convert(stored, decoder);
    for (let at = 0; at < count; at++) into[at] = texts ? texts.push(values[at]) - 1 : Number(values[at]);
    return;
  }
  const { buffer, byteOffset, byteLength } = stored as ArrayBufferView;
  const gain = meaning === 'DATE' ? MILLISECONDS.day : 1;
  unpackInto(into, 0, new Uint8Array(buffer, byteOffset, byteLength), {
    type: WORDS[element.type!],
    offset: 0,
    count,
    gain,
  });
  // A product would not be exact.
  const ticks = meaning.startsWith('TIMESTAMP') ? TICKS_PER_MILLISECOND[meaning.slice(10)] : 1;
  if (ticks > 1) for (let at = 0; at < count; at++) into[at] /= ticks;
}

function lookUp(dictionary: Float64Array, indices: Int32Array, into: Float64Array): void {
  let at = 0;
  for (; at < indices.length && indices[at] < dictionary.length; at++) into[at] = dictionary[indices[at]];
  check(at === indices.length, 'an index');
}

/** Moves the `present` values at the start of `values` to their rows, with NaN between them. */
function spread(values: Float64Array, isPresent: Int32Array, present: number): void {
  for (let row = values.length - 1; row >= present; row--) values[row] = isPresent[row] ? values[--present] : NaN;
}

/** Fills `into` with the chunk's first rows, as `readValues` does. */
export function readChunk(
  descriptor: number,
  chunk: Chunk,
  element: SchemaElement,
  into: Float64Array,
  texts?: unknown[],
): void {
  const bytes = readBytes(descriptor, chunk.start, chunk.length);
  const reader = { view: viewOf(bytes), offset: 0 };
  let [dictionary, unpacked] = [new Float64Array(0), 0];
  for (let row = 0; row < into.length;) {
    const header = parquetHeader(reader);
    const { compressed_page_size: length, uncompressed_page_size: size, data_page_header_v2: second } = header;
    check(length >= 0 && size >= 0 && (unpacked += size) <= chunk.unpacked, 'the size of a page');
    const body = bytes.subarray(reader.offset, (reader.offset += length));
    check(header.crc === undefined || header.crc >>> 0 === crc32(body), 'the checksum of a page');
    // The second version of a page leaves its levels unpacked.
    const open = second?.definition_levels_byte_length ?? 0;
    const codec = second?.is_compressed === false ? 'UNCOMPRESSED' : chunk.codec;
    let page = size === open ? body.subarray(0, 0) : decompressPage(body.subarray(open), size - open, codec, CODECS);
    if (header.dictionary_page_header) {
      check(header.dictionary_page_header.num_values <= 8 * size, 'the size of a dictionary');
      readValues(
        page,
        'PLAIN',
        element,
        (dictionary = new Float64Array(header.dictionary_page_header.num_values)),
        texts,
      );
      continue;
    }
    const { num_values: count, encoding } = (second ?? header.data_page_header)!;
    check(count >= 0 && row + count <= chunk.rows, 'the number of rows in a page');
    let [isPresent, present]: [Int32Array | undefined, number] = [undefined, count];
    if (element.repetition_type === 'OPTIONAL') {
      const end = second ? 0 : 4 + viewOf(page).getUint32(0, true);
      const levels = second ? body.subarray(0, open) : page.subarray(4, end);
      isPresent = isAllOnes(levels, count) ? undefined : readRuns(levels, 1, count);
      present = isPresent?.reduce((total, flag) => total + flag, 0) ?? count;
      page = page.subarray(end);
    }
    const fits = row + count <= into.length;
    const values = fits ? into.subarray(row, row + count) : new Float64Array(count);
    if (present > 0 && encoding.endsWith('DICTIONARY'))
      lookUp(dictionary, readRuns(page.subarray(1), page[0], present), values);
    else if (present > 0) readValues(page, encoding, element, values.subarray(0, present), texts);
    if (present < count) spread(values, isPresent!, present);
    if (!fits) into.set(values.subarray(0, into.length - row), row);
    row += count;
  }
}
