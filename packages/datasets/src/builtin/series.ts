import { fileURLToPath } from 'node:url';
import { Series } from '@bochner/spectral';
import { readSeries } from '../files/read-series.js';

function shipped(name: string): Promise<Series> {
  return readSeries(fileURLToPath(new URL(`../../data/${name}`, import.meta.url)));
}

/** Yearly sunspot numbers, 1700 to 2008, from the US National Geophysical Data Center (public domain). */
export async function sunspots(): Promise<Series> {
  const years = await shipped('sunspots.csv');
  return new Series(years.values, { ...years, name: 'Sunspot number' });
}

const DAYS_PER_YEAR = 365.2425;

/** Weekly CO₂ at Mauna Loa from 29 March 1958 to 2001, with 59 gaps, in years. From Keeling and Whorf, 2004 (public domain). */
export async function co2(): Promise<Series> {
  const { values, fs } = await shipped('co2_weekly.csv');
  return new Series(values, {
    fs: fs * DAYS_PER_YEAR,
    start: 1958 + 87 / DAYS_PER_YEAR,
    timeUnit: 'year',
    unit: 'ppm',
    name: 'CO₂',
  });
}
