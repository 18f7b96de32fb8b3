/** The rows of a built-in file, whose form is known: plain numbers between commas. */
export function numberRows(text: string): number[][] {
  return text
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number));
}
