// Sound. Whole-number samples are scaled to run from −1 to 1, as floating-point ones do.
import { isNumericType, unpack } from '../binary.js';
import { tableOfFields } from '../memory-table.js';
import { readWhole, requireBytes } from '../source.js';
import type { Format } from '../table.js';

interface Encoding {
  audioFormat: number;
  subformat: number[];
  numChannels: number;
  sampleRate: number;
  blockAlign: number;
}

const [PCM, FLOAT, A_LAW, MU_LAW, EXTENSIBLE] = [1, 3, 6, 7, 0xfffe];
// A recorder that streams cannot know the length, and writes one of these or the like.
const UNKNOWN_LENGTH_FROM = 0x7fff0000;

export const wav: Format = {
  matches: (start) => /^RIF[FX].{4}WAVE/s.test(start),

  async open(source) {
    const { default: library } = await import('wavefile');
    const [bytes, file] = [readWhole(source), new library.WaveFile()];
    try {
      file.fromBuffer(bytes);
    } catch (cause) {
      throw new Error(`its header is cut short or damaged (${(cause as Error).message}).`, { cause });
    }
    const data = (): { samples: Uint8Array; chunkSize: number } => file.data as ReturnType<typeof data>;
    const { samples, chunkSize } = data();
    if (chunkSize < UNKNOWN_LENGTH_FROM) requireBytes(bytes.length, samples.byteOffset + chunkSize, 'its samples');
    if ((file.fmt as Encoding).audioFormat === A_LAW) file.fromALaw();
    if ((file.fmt as Encoding).audioFormat === MU_LAW) file.fromMuLaw();

    // The library's own unpacking takes floats for whole numbers in an extensible file.
    const { audioFormat, subformat, numChannels, sampleRate, blockAlign } = file.fmt as Encoding;
    const [format, size] = [audioFormat === EXTENSIBLE ? subformat[0] : audioFormat, blockAlign / numChannels];
    const type = `${file.container === 'RIFX' ? '>' : '<'}${format === FLOAT ? 'f' : size === 1 ? 'u' : 'i'}${size}`;
    if ((format !== PCM && format !== FLOAT) || !isNumericType(type) || !(sampleRate > 0))
      throw new Error(`its encoding (format ${format}, ${sampleRate} Hz) cannot be read. Save it as PCM.`);
    const frames = Math.floor(Math.min(data().samples.length, data().chunkSize) / blockAlign);
    const [middle, scale] = format === FLOAT ? [0, 1] : [size === 1 ? 128 : 0, 2 ** (1 - 8 * size)];
    const fields = Array.from({ length: numChannels }, (_, channel) => ({
      name: numChannels === 1 ? 'sound' : numChannels === 2 ? ['left', 'right'][channel] : `channel ${channel + 1}`,
      fs: sampleRate,
      values(most = frames) {
        const count = Math.min(most, frames);
        const values = unpack(data().samples, { type, offset: count && channel * size, count, stride: blockAlign });
        for (let index = 0; index < count; index++) values[index] = (values[index] - middle) * scale;
        return values;
      },
    }));
    return { ...tableOfFields(fields, (row) => `sample ${row + 1}`), recording: { annotations: () => [] } };
  },
};
