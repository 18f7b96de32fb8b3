import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

/** A dialog that shows `text` as it is, line breaks included. Gives the label of the button that closed it. */
export async function tell(title: string, text: string, ...choices: string[]): Promise<string> {
  const body = new Widget();
  body.addClass('bochner-message');
  body.node.textContent = text;
  const buttons = [Dialog.cancelButton({ label: 'Close' }), ...choices.map((label) => Dialog.okButton({ label }))];
  return (await showDialog({ title, body, buttons })).button.label;
}
