// Completion and help. Jupyter counts positions in code points, and TypeScript in UTF-16 units.
import type { Content } from '../protocol/wire.js';
import { hasSyntaxError } from './compile/syntax.js';
import type { Tslab } from './tslab.js';

function atCursor({ code, cursor_pos }: Content): { code: string; cursor_pos: number; detail_level: 0 } {
  return {
    code: String(code),
    cursor_pos: [...String(code)].slice(0, Number(cursor_pos)).join('').length,
    detail_level: 0,
  };
}

export function editingRequests(editor: Tslab['editor']): Record<string, (content: Content) => Content> {
  return {
    complete_request(content) {
      const request = atCursor(content);
      const reply = editor.handleComplete(request);
      const codePoints = (position: number): number => [...request.code.slice(0, position)].length;
      return { ...reply, cursor_start: codePoints(reply.cursor_start), cursor_end: codePoints(reply.cursor_end) };
    },
    inspect_request: (content) => ({ ...editor.handleInspect(atCursor(content)) }),
    is_complete_request({ code }) {
      const reply = editor.handleIsComplete({ code: String(code) });
      return reply.status === 'complete' && hasSyntaxError(String(code)) ? { status: 'invalid' } : { ...reply };
    },
  };
}
