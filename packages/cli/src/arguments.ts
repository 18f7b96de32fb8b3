import { InvalidArgumentError } from 'commander';

export function toNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

export function toNumbers(text: string): number[] {
  return text.split(',').map(toNumber);
}
