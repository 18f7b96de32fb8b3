import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { typescriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';

// The classes of the highlighter that coloured the code before it was opened.
const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: 'hljs-keyword' },
  { tag: [tags.string, tags.regexp], class: 'hljs-string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'hljs-number' },
  { tag: tags.comment, class: 'hljs-comment' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.typeName], class: 'hljs-title' },
]);

export function createEditor(source: string, actions: { run(): void; changed(): void }): EditorView {
  const run = (): boolean => (actions.run(), true);
  return new EditorView({
    doc: source,
    extensions: [
      keymap.of([{ key: 'Shift-Enter', run }, { key: 'Mod-Enter', run }, ...defaultKeymap, ...historyKeymap]),
      history(),
      indentOnInput(),
      bracketMatching(),
      typescriptLanguage,
      syntaxHighlighting(COLOURS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Code. Shift-Enter runs it.' }),
      EditorView.updateListener.of((update) => update.docChanged && actions.changed()),
    ],
  });
}
