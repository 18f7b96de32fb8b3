import { EXPLORER_MIME_TYPE, mountExplorer } from '@bochner/views/explorer-widget';
import { FIGURE_MIME_TYPE } from '@bochner/views/figure';
import { mountFigure } from '@bochner/views/widgets';
import type { LiveData } from '../payload.js';
import { element } from './dom.js';

const COMPACT_BELOW = 600;

export interface Widget {
  dispose(): void;
}

/** Widgets take their theme from the attribute that JupyterLab sets. */
export function followTheme(): void {
  const dark = matchMedia('screen and (prefers-color-scheme: dark)');
  const follow = (): void => document.body.setAttribute('data-jp-theme-light', String(!dark.matches));
  dark.addEventListener('change', follow);
  follow();
}

export function isWidget(data: LiveData): boolean {
  return EXPLORER_MIME_TYPE in data || FIGURE_MIME_TYPE in data;
}

/** Puts a widget over the image in `picture`. If it cannot be drawn, the image or the text stays. */
export async function mountWidget(picture: HTMLElement, data: LiveData): Promise<Widget | undefined> {
  const host = picture.appendChild(element('div', 'widget'));
  try {
    const widget = await (EXPLORER_MIME_TYPE in data
      ? mountExplorer(host, data[EXPLORER_MIME_TYPE] as never)
      : mountFigure(host, data[FIGURE_MIME_TYPE] as never, { compact: host.clientWidth < COMPACT_BELOW }));
    picture.classList.add('live');
    return widget;
  } catch (error) {
    console.error(error);
    host.remove();
    if (picture.childElementCount === 0) picture.append(element('pre', 'text', String(data['text/plain'])));
    return undefined;
  }
}

/** Brings each saved figure to life as the reader nears it. */
export function wakeWidgets(widgets: LiveData[]): void {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) continue;
        observer.unobserve(target);
        void mountWidget(target as HTMLElement, widgets[Number(target.getAttribute('data-widget'))]);
      }
    },
    { rootMargin: '100% 0px' },
  );
  document.querySelectorAll('[data-widget]').forEach((picture) => observer.observe(picture));
}
