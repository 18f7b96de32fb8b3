// Compares a cell's outputs with the saved ones. Another BLAS or thread count changes the last digits, and a sampler
// then takes another path, so numbers need only be near. Times are never compared.
const TOLERANCE = 0.02;
const NEGLIGIBLE = 1e-6;
const NUMBER = /-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?/g;
const TIME = / *[\d.]+ (ms|s)\b/g;

const textOf = (lines) => [lines].flat().join('');
const wordsOf = (text) => text.replace(NUMBER, '#').replace(/\s+/g, ' ').trim();
const valueOf = (digits) => Number(digits.replaceAll(',', ''));

/** One in the last place of a printed fraction, by which rounding alone can move it. */
const lastPlaceOf = (digits) => (/^-?\d+\.\d+$/.test(digits) ? 1.001 * 10 ** -digits.split('.')[1].length : 0);

function textsAgree(saved, fresh) {
  const [before, after] = [saved, fresh].map((text) => text.replace(TIME, ' some time'));
  if (wordsOf(before) !== wordsOf(after)) return false;
  const numbers = after.match(NUMBER);
  const isNear = (digits, index) =>
    Math.abs(valueOf(digits) - valueOf(numbers[index])) <=
    Math.max(TOLERANCE * Math.abs(valueOf(digits)), lastPlaceOf(digits), NEGLIGIBLE);
  return (before.match(NUMBER) ?? []).every(isNear);
}

/** What each output says, with the types that it comes in. */
function transcriptOf(outputs, withText) {
  return outputs
    .map(({ text, data, evalue }) => {
      const said = withText ? textOf(data?.['text/plain'] ?? text ?? evalue) : '';
      return data ? `[${Object.keys(data).sort().join(' ')}]\n${said}\n` : said;
    })
    .join('');
}

/** The cells whose saved outputs are out of date. Of a cell with the tag `random`, only the types are compared. */
export function outdatedCells(savedCells, freshCells) {
  return savedCells.flatMap(({ outputs = [], metadata }, index) => {
    const withText = !metadata?.tags?.includes('random');
    const [saved, fresh] = [outputs, freshCells[index].outputs ?? []].map((own) => transcriptOf(own, withText));
    return textsAgree(saved, fresh) ? [] : [{ cell: index + 1, saved, fresh }];
  });
}
