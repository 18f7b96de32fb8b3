// Which variables a cell would have changed. If it cannot run in the page, the cells that use them must not run either.
import type { AnyNode, Identifier } from 'acorn';
import { full } from 'acorn-walk';
import { type CellCode, importedBy } from './cell-code.js';

// The methods that change a list, a map, a set or a random generator.
const MUTATING_METHOD =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear|uniform|normals?|permutation|gamma)$/;

interface Effects {
  uses: string[];
  changes: string[];
}

const rootOf = (node: AnyNode): AnyNode => (node.type === 'MemberExpression' ? rootOf(node.object) : node);
const isWithin = (inner: AnyNode, outer: AnyNode): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** What `part` assigns to or into, and what it calls or passes on in a statement that is there for its effect. */
function effectsOf(part: AnyNode, { program, outerUses, ownUses }: CellCode, inert: Set<string>): Effects {
  const targets: AnyNode[] = [];
  full(part, (node) => {
    if (node.type === 'AssignmentExpression') targets.push(node.left);
    if (node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete'))
      targets.push(node.argument);
    if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      if (MUTATING_METHOD.test((node.callee.property as Identifier).name)) targets.push(node.callee);
    }
    if (node.type !== 'ExpressionStatement') return;
    const call = node.expression.type === 'AwaitExpression' ? node.expression.argument : node.expression;
    if (call.type !== 'CallExpression' || inert.has((rootOf(call.callee) as Identifier).name)) return;
    const isShown =
      node === program.body.at(-1) &&
      call.callee.type === 'MemberExpression' &&
      call.arguments.every(({ type }) => type !== 'Identifier');
    if (!isShown) targets.push(call.callee, ...call.arguments);
  });
  const roots = targets.map(rootOf).filter(({ type }) => type === 'Identifier' || type.endsWith('Pattern'));
  const uses = [...outerUses, ...ownUses].filter((use) => isWithin(use, part) && !inert.has(use.name));
  return {
    uses: uses.map(({ name }) => name),
    changes: uses.filter((use) => roots.some((root) => isWithin(use, root))).map(({ name }) => name),
  };
}

function isCallable(definition: AnyNode): boolean {
  const value = definition.type === 'VariableDeclarator' ? definition.init : definition;
  return /Function|Class|ObjectExpression/.test(value?.type ?? '');
}

/**
 * The variables that the last of `cells` declares or changes, itself or through the functions of the cells before it,
 * and the functions that use those. Its imports are not among them.
 */
export function setBy(cells: CellCode[]): string[] {
  const last = cells.at(-1)!;
  const inert = new Set(['console', ...cells.flatMap(importedBy)]);
  const definitions = new Map(
    cells.flatMap((code) => Array.from(code.definitions, ([name, node]) => [name, { node, code }] as const)),
  );
  const functions = new Map<string, Effects>();
  for (const [name, { node, code }] of definitions)
    if (isCallable(node)) functions.set(name, effectsOf(node, code, inert));

  // A set is iterated to its end, with what is added on the way.
  const direct = effectsOf(last.program, last, inert);
  const [used, changed] = [new Set(direct.uses), new Set(direct.changes)];
  for (const name of used) {
    functions.get(name)?.uses.forEach((other) => used.add(other));
    functions.get(name)?.changes.forEach((other) => changed.add(other));
  }
  for (const name of changed) {
    if (!definitions.has(name)) changed.delete(name);
    else for (const [user, { uses }] of functions) if (uses.includes(name)) changed.add(user);
  }
  return [...new Set([...last.declared, ...changed])];
}
