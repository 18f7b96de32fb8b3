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

function menu({ label, choices }: Control, choose: (choice: string) => void): HTMLElement {
  const field = element('select', FIELD_STYLE, ...choices.map((choice) => new Option(choice)));
  field.setAttribute('aria-label', label);
  field.addEventListener('change', () => choose(field.value));
  return element('label', '', `${label} `, field);
}

function slider({ label, choices }: Control, choose: (choice: string) => void): HTMLElement {
  const last = String(choices.length - 1);
  const field = Object.assign(element('input', 'vertical-align: middle'), { type: 'range', max: last, value: last });
  const reading = element('span', 'display: inline-block; min-width: 6em', choices[choices.length - 1]);
  field.setAttribute('aria-label', label);
  field.addEventListener('input', () => {
    reading.textContent = field.ariaValueText = choices[field.valueAsNumber];
    choose(choices[field.valueAsNumber]);
  });
  return element('label', '', `${label} `, field, ' ', reading);
}

/** The row under a figure: a field for each control, which writes to `choices`, and a button that undoes the zoom. */
export function createToolbar(
  controls: Control[],
  choices: Record<string, string>,
  actions: { change(): void; reset(): void },
): HTMLElement {
  const fields = controls.map((control) =>
    (control.isSlider ? slider : menu)(control, (choice) => {
      choices[control.name] = choice;
      actions.change();
    }),
  );
  const reset = element('button', `${FIELD_STYLE}; cursor: pointer`, 'Reset zoom');
  reset.addEventListener('click', actions.reset);
  return element(
    'div',
    'display: flex; flex-wrap: wrap; gap: 6px 14px; align-items: center; padding: 4px 6px; font: 12px var(--jp-ui-font-family, sans-serif); color: var(--jp-ui-font-color1, CanvasText)',
    ...fields,
    reset,
    element('span', 'opacity: 0.7', 'Scroll to zoom, drag to pan'),
  );
}
