import { createButton, element } from '../../widgets/toolbar.js';

// Longer code spells out its data, on lines that are of no interest.
const LONGEST_WRAPPED = 2000;
const BOX_STYLE =
  'box-sizing: border-box; width: 100%; margin: 4px 0; padding: 6px; border: 1px solid #8888; resize: vertical; font: 12px var(--jp-code-font-family, monospace); color: inherit; background: none';

/** A button that copies code, and a box that then shows what was copied. The box closes when the setting changes. */
export function createCodeBox(code: () => string): { button: HTMLElement; node: HTMLElement; close(): void } {
  const box = Object.assign(element('textarea', BOX_STYLE), { readOnly: true, ariaLabel: 'Code' });
  const note = Object.assign(element('div', ''), { role: 'status' });
  const node = Object.assign(element('div', 'padding: 0 6px', note, box), { hidden: true });
  async function copy(): Promise<void> {
    const text = code();
    box.wrap = text.length > LONGEST_WRAPPED ? 'off' : 'soft';
    box.value = text;
    box.rows = box.value.split('\n').length + 1;
    node.hidden = false;
    try {
      await navigator.clipboard.writeText(box.value);
      note.textContent = 'Copied:';
    } catch {
      // A page that is not served securely has no clipboard.
      box.select();
      note.textContent = 'Press Ctrl-C or ⌘-C to copy:';
    }
  }
  return { button: createButton('Copy code', () => void copy()), node, close: () => (node.hidden = true) };
}
