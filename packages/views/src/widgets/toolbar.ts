import type { Control } from '../specs/style.js';

const FIELD_STYLE =
  'font: inherit; color: inherit; background: var(--jp-layout-color1, Canvas); border: 1px solid #8888; border-radius: 3px; padding: 2px 6px';

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  style: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.style.cssText = style;
  made.append(...children);
  return made;
}

/** The row under a figure: a menu for each control, which writes to `choices`, and a button that undoes the zoom. */
export function createToolbar(
  controls: Control[],
  choices: Record<string, string>,
  actions: { change(): void; reset(): void },
): HTMLElement {
  const menus = controls.map(({ name, label, choices: offered }) => {
    const menu = element('select', FIELD_STYLE, ...offered.map((choice) => new Option(choice)));
    menu.setAttribute('aria-label', label);
    menu.addEventListener('change', () => {
      choices[name] = menu.value;
      actions.change();
    });
    return element('label', '', `${label} `, menu);
  });
  const reset = element('button', `${FIELD_STYLE}; cursor: pointer`, 'Reset zoom');
  reset.addEventListener('click', actions.reset);
  return element(
    'div',
    'display: flex; flex-wrap: wrap; gap: 6px 14px; align-items: center; padding: 4px 6px; font: 12px var(--jp-ui-font-family, sans-serif); color: var(--jp-ui-font-color1, CanvasText)',
    ...menus,
    reset,
    element('span', 'opacity: 0.7', 'Scroll to zoom, drag to pan'),
  );
}
