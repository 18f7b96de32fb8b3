import { periodogram, windowValues } from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';

const { signals, cases } = load('spectral');

const withoutNulls = (params) => Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null));

function expectSpectrum({ frequency, power }, { frequencies, psd }) {
  // SciPy lists the negative frequencies last.
  const ascending = [...frequencies.keys()].sort((a, b) => frequencies[a] - frequencies[b]);
  expect(frequency).toAgreeWith(ascending.map((index) => frequencies[index]));
  expect(power).toAgreeWith(ascending.map((index) => psd[index]));
}

testCases(cases, {
  window({ params: { window, lengths }, expected }) {
    expect(lengths.map((length) => windowValues(window, { length }))).toAgreeWith(expected.periodic);
    expect(lengths.map((length) => windowValues(window, { length, symmetric: true }))).toAgreeWith(expected.symmetric);
  },
  periodogram: ({ signal, params, expected }) =>
    expectSpectrum(periodogram(signals[signal], withoutNulls(params)), expected),
});
