import { fileURLToPath } from 'node:url';
import { Series } from '@bochner/spectral';
import { readSeries } from '../files/read-series.js';

/** Yearly sunspot numbers, 1700 to 2008, from the US National Geophysical Data Center (public domain). */
export async function sunspots(): Promise<Series> {
  const years = await readSeries(fileURLToPath(new URL('../../data/sunspots.csv', import.meta.url)));
  return new Series(years.values, { ...years, name: 'Sunspot number' });
}
