import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { Series, type SeriesOptions } from '@bochner/spectral';
import type { Credit } from '../dataset.js';
import { readSeries } from '../files/read-series.js';
import { numberRows } from './number-rows.js';

/** A series that says where it comes from. */
export type CreditedSeries = Series & { credit: Credit };

const PUBLIC_DOMAIN = 'Public domain';
const DAYS_PER_YEAR = 365.2425;

function shipped(name: string): string {
  return fileURLToPath(new URL(`../../data/${name}`, import.meta.url));
}

function credited(values: Float64Array, options: SeriesOptions, credit: Credit): CreditedSeries {
  return Object.assign(new Series(values, { timeUnit: 'year', ...options }), { credit });
}

/** Yearly sunspot numbers, 1700 to 2008. */
export async function sunspots(): Promise<CreditedSeries> {
  const { values, start } = await readSeries(shipped('sunspots.csv'));
  return credited(
    values,
    { start, name: 'Sunspot number' },
    {
      source: 'US National Geophysical Data Center, as shipped with statsmodels',
      license: PUBLIC_DOMAIN,
      citation: 'US National Geophysical Data Center. Yearly sunspot numbers, 1700–2008.',
    },
  );
}

/** Weekly CO₂ at Mauna Loa from 29 March 1958 to 2001, with 59 gaps, in years. */
export async function co2(): Promise<CreditedSeries> {
  const { values, fs } = await readSeries(shipped('co2_weekly.csv'));
  return credited(
    values,
    { fs: fs * DAYS_PER_YEAR, start: 1958 + 87 / DAYS_PER_YEAR, unit: 'ppm', name: 'CO₂' },
    {
      source: 'Mauna Loa Observatory, Scripps Institution of Oceanography, as shipped with statsmodels',
      license: PUBLIC_DOMAIN,
      citation:
        'Keeling and Whorf (2004). Atmospheric CO₂ concentrations derived from flask air samples at sites in the SIO network. Carbon Dioxide Information Analysis Center.',
    },
  );
}

/** Monthly sea surface temperature of the Niño 1+2 region, off Peru, from 1950 to 2010, in years. */
export async function elNino(): Promise<CreditedSeries> {
  const years = numberRows(await readFile(shipped('elnino.csv'), 'utf8')).slice(1);
  return credited(
    Float64Array.from(years.flatMap(([, ...months]) => months)),
    { fs: 12, start: years[0][0], unit: '°C', name: 'Sea surface temperature' },
    {
      source: 'US National Oceanic and Atmospheric Administration, as shipped with statsmodels',
      license: PUBLIC_DOMAIN,
      citation: 'NOAA National Weather Service. ERSST.V3B data set, Niño 1+2.',
    },
  );
}
