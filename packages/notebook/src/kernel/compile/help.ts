// What Shift-Tab shows: TypeScript's own help, also from within a call's brackets, and then the function's options.
import type TypeScript from '@tslab/typescript-for-tslab';
import { ts } from './compiler.js';

function innermostCall(node: TypeScript.Node, position: number): TypeScript.CallExpression | undefined {
  // A call whose bracket is still open ends at its last token, and the cursor may be further on.
  const isOpen = (call: TypeScript.Node): boolean => !call.getText().endsWith(')');
  const inner = ts.forEachChild(node, (child) => (child.pos <= position ? innermostCall(child, position) : undefined));
  if (inner || !ts.isCallExpression(node)) return inner;
  return position >= node.arguments.pos && (position < node.end || isOpen(node)) ? node : undefined;
}

function nameAt(node: TypeScript.Node, position: number): TypeScript.Node | undefined {
  if (position < node.getStart() || position > node.end) return undefined;
  return ts.isIdentifier(node) ? node : ts.forEachChild(node, (child) => nameAt(child, position));
}

/** Comments are written wider than a tooltip. */
function indented(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/(\S.{0,74}|\S+)( |$)/g, '      $1\n')
    .trimEnd();
}

/** A line or two for each option of the function called `name`, over all its overloads. */
function optionsOf(checker: TypeScript.TypeChecker, name: TypeScript.Node): string[] {
  const entries = checker
    .getTypeAtLocation(name)
    .getCallSignatures()
    .flatMap(({ parameters }) => parameters.filter((parameter) => parameter.name === 'options'))
    .flatMap((parameter) => checker.getTypeOfSymbolAtLocation(parameter, name).getNonNullableType().getProperties())
    .map((option) => {
      const type = checker.typeToString(checker.getTypeOfSymbolAtLocation(option, name));
      const text = ts.displayPartsToString(option.getDocumentationComment(checker));
      return `  ${option.name}: ${type}${text && `\n${indented(text)}`}`;
    });
  return [...new Set(entries)];
}

export const helpAt: typeof ts.getQuickInfoAtPosition = (file, checker, cancellation, position) => {
  const callee = innermostCall(file, position)?.expression;
  const name = nameAt(file, position) ?? (callee && nameAt(callee, callee.end));
  const info = ts.getQuickInfoAtPosition(file, checker, cancellation, name?.getStart() ?? position);
  const options = name ? optionsOf(checker, name) : [];
  if (!info) return undefined;
  const signature = ts.displayPartsToString(info.displayParts).replace(/^\(alias\) |\nimport \w+$/g, '');
  const comment = ts.displayPartsToString(info.documentation);
  const paragraphs = [
    // Those of other libraries may hold lists and code.
    comment.includes('\n\n') ? comment : comment.replaceAll('\n', ' '),
    options.length > 0 ? `Options:\n${options.join('\n')}` : '',
  ].filter(Boolean);
  return {
    ...info,
    displayParts: [{ kind: 'text', text: signature }],
    documentation: paragraphs.length > 0 ? [{ kind: 'text', text: paragraphs.join('\n\n') }] : [],
  };
};
