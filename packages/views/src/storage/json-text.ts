// The text of a saved result, within limits that `save` and `load` share, so that what one writes the other reads.
import { fromStored } from './from-stored.js';
import { toStored } from './to-stored.js';

// Near the longest string that JavaScript has.
const MAX_BYTES = 530e6;
// Each becomes an object, and a full heap would end the process.
const MAX_MARKS = 50e6;

export function requireFewBytes(size: number): void {
  if (size > MAX_BYTES)
    throw new RangeError(`it has over ${MAX_BYTES / 1e6} MB, the limit for JSON. Save its arrays as .npy.`);
}

function requireFewMarks(text: string): string {
  const mark = /[,[{]/g;
  for (let count = 0; text.length > MAX_MARKS && mark.test(text);)
    if (++count > MAX_MARKS)
      throw new RangeError(
        `it has over ${MAX_MARKS / 1e6} million values and lists, the limit for JSON. Save its arrays as .npy.`,
      );
  return text;
}

export function toJson(value: unknown): string {
  const stored = toStored(value);
  let text: string | undefined;
  try {
    text = JSON.stringify(stored);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  requireFewBytes(text === undefined ? Infinity : Buffer.byteLength(text));
  return requireFewMarks(text!);
}

export function fromJson(text: string): unknown {
  return fromStored(JSON.parse(requireFewMarks(text)));
}
