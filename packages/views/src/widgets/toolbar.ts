// The parts that widgets are made of. Text goes in as text nodes only, never as markup.
import type { Control } from '../scenes/scene.js';
import { adoptStyles } from './styles.js';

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

/** An element of one of the classes in styles.ts. */
export function part(name: string, ...children: (Node | string)[]): HTMLDivElement {
  adoptStyles();
  return Object.assign(element('div', '', ...children), { className: `bochner-${name}` });
}

type Field = (control: Control, value: string, choose: (choice: string) => void) => HTMLElement;

const menu: Field = ({ label, choices }, value, choose) => {
  const field = element('select', '', ...choices.map((choice) => new Option(choice, choice)));
  field.value = value;
  field.ariaLabel = label;
  field.addEventListener('change', () => choose(field.value));
  return element('label', '', label, field);
};

const slider: Field = ({ label, choices }, value, choose) => {
  const field = Object.assign(element('input', ''), {
    type: 'range',
    max: String(choices.length - 1),
    ariaLabel: label,
  });
  field.valueAsNumber = choices.indexOf(value);
  const reading = element('output', `min-width: ${Math.max(...choices.map(({ length }) => length))}ch`);
  const show = (): string => (reading.textContent = field.ariaValueText = choices[field.valueAsNumber]);
  show();
  field.addEventListener('input', () => choose(show()));
  return element('label', '', label, field, reading);
};

const toggle: Field = ({ label }, value, choose) => {
  const field = Object.assign(element('input', ''), { type: 'checkbox', checked: value === 'on' });
  field.addEventListener('change', () => choose(field.checked ? 'on' : 'off'));
  return element('label', '', field, label);
};

export function createField(control: Control, value: string, choose: (choice: string) => void): HTMLElement {
  return { menu, slider, switch: toggle }[control.type](control, value, choose);
}

/** `name` says in full what a short label does. */
export function createButton(label: string, action: () => void, name?: string): HTMLButtonElement {
  const button = Object.assign(
    element('button', '', label),
    { type: 'button' as const },
    name && { ariaLabel: name, title: name },
  );
  button.addEventListener('click', action);
  return button;
}

/** A row of controls that wraps. Plain keys stay in it, or typing 'dd' in a menu would have JupyterLab delete the cell. */
export function createBar(...children: (Node | string)[]): HTMLElement {
  const bar = part('bar', ...children);
  bar.addEventListener('keydown', (event) => {
    const isCommand =
      event.ctrlKey || event.metaKey || event.key === 'Escape' || (event.shiftKey && event.key === 'Enter');
    if (!isCommand) event.stopPropagation();
  });
  return bar;
}
