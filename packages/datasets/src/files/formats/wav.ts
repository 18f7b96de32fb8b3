// Sound. Whole-number samples are scaled to run from −1 to 1, as floating-point ones do.
// The wavefile library does not serve: a few bytes of damage make its reader of chunks run for hours.
import { isNumericType, unpack, viewOf } from '../binary.js';
import { type Field, tableOfFields } from '../memory-table.js';
import { readWhole, requireBytes } from '../source.js';
import type { Format } from '../table.js';

const [PCM, FLOAT, A_LAW, MU_LAW, EXTENSIBLE] = [1, 3, 6, 7, 0xfffe];
// A recorder that streams cannot know the length, and writes 0, one of these or the like. So does RF64.
const UNKNOWN_LENGTH_FROM = 0x7fff0000;

/** The 16-bit sample that a byte stands for, by ITU-T G.711. */
const EXPANSIONS: Partial<Record<number, (byte: number) => number>> = {
  [A_LAW](byte) {
    const [exponent, fraction] = [((byte ^ 0x55) >> 4) & 7, (byte ^ 0x55) & 15];
    return (byte & 128 ? 1 : -1) * (exponent ? (16 * fraction + 264) << (exponent - 1) : 16 * fraction + 8);
  },
  [MU_LAW]: (byte) => (byte & 128 ? 1 : -1) * (((8 * (~byte & 15) + 132) << ((~byte >> 4) & 7)) - 132),
};

/** The chunk that describes the encoding, and the samples. */
function chunksOf(bytes: Buffer, isLittle: boolean): { encoding: DataView; samples: Buffer } {
  const view = viewOf(bytes);
  let [encoding, longLength]: [DataView?, number?] = [];
  for (let at = 20; ;) {
    requireBytes(bytes.length, at, 'its header');
    const [name, given] = [bytes.toString('latin1', at - 8, at - 4), view.getUint32(at - 4, isLittle)];
    if (name === 'data') {
      if (!encoding) throw new Error('its header is damaged: the encoding does not come before the samples.');
      const length = longLength || (given === 0 || given >= UNKNOWN_LENGTH_FROM ? bytes.length - at : given);
      requireBytes(bytes.length, at + length, 'its samples');
      return { encoding, samples: bytes.subarray(at, at + length) };
    }
    if (!/^[ -~]{4}$/.test(name)) throw new Error(`its header is damaged at byte ${at - 8}.`);
    requireBytes(bytes.length, at + given, 'its header');
    if (name === 'fmt ' && given >= 16) encoding = viewOf(bytes.subarray(at, at + given));
    if (name === 'ds64' && given >= 16) longLength = Number(view.getBigUint64(at + 8, true));
    at += given + (given % 2) + 8;
  }
}

export const wav: Format = {
  matches: (start) => /^R(IF[FX]|F64).{4}WAVE/s.test(start),

  open(source) {
    const bytes = readWhole(source);
    const isLittle = bytes.toString('latin1', 0, 4) !== 'RIFX';
    const { encoding, samples } = chunksOf(bytes, isLittle);
    const [tag, channels, stride] = [0, 2, 12].map((at) => encoding.getUint16(at, isLittle));
    const format = tag === EXTENSIBLE && encoding.byteLength >= 28 ? encoding.getUint32(24, isLittle) : tag;
    const [fs, size, expand] = [encoding.getUint32(4, isLittle), stride / channels, EXPANSIONS[format]];
    const type = `${isLittle ? '<' : '>'}${format === FLOAT ? 'f' : size === 1 ? 'u' : 'i'}${size}`;
    if (!(format === PCM || format === FLOAT || (expand && size === 1)) || !isNumericType(type) || fs === 0)
      throw new Error(`its encoding (format ${format}, ${fs} Hz) cannot be read. Save it as PCM.`);
    const frames = Math.floor(samples.length / stride);
    const scaling = format === PCM ? { gain: 2 ** (1 - 8 * size), shift: size === 1 ? -1 : 0 } : {};
    const fields = Array.from({ length: channels }, (_, channel): Field => ({
      name: channels === 1 ? 'sound' : channels === 2 ? ['left', 'right'][channel] : `channel ${channel + 1}`,
      type: 'number',
      isRaw: format !== FLOAT,
      fs,
      values(most = frames) {
        const count = Math.min(most, frames);
        const values = unpack(samples, { type, offset: count && channel * size, count, stride, ...scaling });
        if (expand) for (let at = 0; at < count; at++) values[at] = expand(values[at]) / 2 ** 15;
        return values;
      },
    }));
    return { ...tableOfFields(fields, { place: (row) => `sample ${row + 1}` }), recording: { annotations: () => [] } };
  },
};
