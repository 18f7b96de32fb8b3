import { LabIcon } from '@jupyterlab/ui-components';

function icon(name: string, shapes: string): LabIcon {
  const svgstr = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#2b8fd0" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round">${shapes}</svg>`;
  return new LabIcon({ name: `bochner:${name}`, svgstr });
}

const PEAK = 'M2 18C6 18 7.5 16.5 9 4c1.5 11 3 12.5 5 12.5 1.5 0 1.8-4 2.7-4S18 18 22 19';

export const logoIcon = icon(
  'logo',
  `<path d="${PEAK}v2H2z" fill="#2b8fd0" fill-opacity=".25" stroke="none"/><path d="${PEAK}"/>`,
);

export const galleryIcon = icon(
  'gallery',
  [
    [3, 3],
    [13.5, 3],
    [3, 13.5],
    [13.5, 13.5],
  ]
    .map(
      ([x, y], index) =>
        `<rect x="${x}" y="${y}" width="7.5" height="7.5" rx="1" fill="#2b8fd0" fill-opacity="${index % 3 ? 0.1 : 0.5}"/>`,
    )
    .join(''),
);
