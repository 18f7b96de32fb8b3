import { PageConfig, URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';
import { Widget } from '@lumino/widgets';

/** An entry of the index that Bochner writes beside the extension when it sets it up. */
export interface Example {
  stem: string;
  title: string;
  summary: string;
  hasPicture: boolean;
}

function addressOf(file: string): string {
  const extensions = new URL(PageConfig.getOption('fullLabextensionsUrl'), PageConfig.getBaseUrl()).href;
  return URLExt.join(extensions, '@bochner/labextension/static/examples', encodeURIComponent(file));
}

export async function fetchExample<Content>(file: string): Promise<Content> {
  const settings = ServerConnection.makeSettings();
  const response = await ServerConnection.makeRequest(addressOf(file), { cache: 'no-store' }, settings);
  if (response.ok) return response.json();
  throw new Error(`The examples lack ${file}. Run "npx bochner install" again.`);
}

function part<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function createGallery(examples: Example[], open: (stem: string) => void): Widget {
  const cards = examples.map(({ stem, title, summary, hasPicture }) =>
    part(
      'button',
      { className: 'bochner-example', onclick: () => open(stem) },
      part(
        'span',
        { className: 'bochner-picture' },
        hasPicture ? part('img', { src: addressOf(`${stem}.png`), alt: '' }) : '',
      ),
      part('strong', {}, title),
      part('span', { className: 'bochner-summary' }, summary),
    ),
  );
  const node = part(
    'div',
    { className: 'bochner-gallery' },
    part('h2', {}, 'Bochner examples'),
    part('p', {}, 'Each opens as a copy in the current folder, yours to change.'),
    part('div', { className: 'bochner-examples' }, ...cards),
  );
  return new Widget({ node });
}
