import type { Content, Message } from '../protocol/wire.js';

const SAVED = new Set(['stream', 'display_data', 'execute_result', 'error']);

function isEmptied({ output_type, data }: Content): boolean {
  return output_type === 'display_data' && Object.values(data as Content).every((value) => value === '');
}

/**
 * A cell's outputs as a notebook file stores them. Finished progress bars are left out. `displays` holds the outputs
 * that have an id, which a later cell may update.
 */
export function outputsOf(published: Message[], displays = new Map<unknown, Content>()): Content[] {
  const outputs: Content[] = [];
  for (const { header, content } of published) {
    const { transient, ...fields } = content;
    const id = (transient as Content | undefined)?.display_id;
    const last = outputs.at(-1);
    if (header.msg_type === 'update_display_data') Object.assign(displays.get(id) ?? {}, fields);
    else if (header.msg_type === 'stream' && last?.output_type === 'stream' && last.name === fields.name)
      last.text = `${last.text}${fields.text}`;
    else if (SAVED.has(header.msg_type)) {
      outputs.push({ output_type: header.msg_type, ...fields });
      if (id !== undefined) displays.set(id, outputs.at(-1)!);
    }
  }
  return outputs.filter((output) => !isEmptied(output));
}
