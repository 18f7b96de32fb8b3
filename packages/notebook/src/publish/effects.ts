// Which variables a cell would have changed. If it cannot run in the page, the cells that use them must not run either.
import type { AnyNode, Identifier } from 'acorn';
import { full } from 'acorn-walk';
import { Aliases, type Change, memberName, rootOf, targetsOf } from './aliases.js';
import { type CellCode, importedBy } from './cell-code.js';

// The methods that change a list, a map, a set or a random generator.
const MUTATING_METHOD =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear|uniform|normals?|permutation|gamma)$/;

interface Effects {
  uses: string[];
  /** The shared variables that it gives another value. */
  assigns: string[];
  changes: Change[];
}

const isWithin = (inner: AnyNode, outer: AnyNode): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** What `part` assigns to or into, and what it calls or passes on in a statement that is there for its effect. */
function effectsOf(part: AnyNode, code: CellCode, inert: Set<string>, aliases: Aliases): Effects {
  const targets: AnyNode[] = [];
  const changes: Change[] = [];
  function change(value: AnyNode, isDeep: boolean): void {
    for (const { variable, isNew } of aliases.originsOf(value))
      if (isDeep || !isNew) changes.push({ variable, isDeep: isDeep || value.type !== 'Identifier' });
  }
  full(part, (node) => {
    if (node.type === 'AssignmentExpression') targets.push(...targetsOf(node.left));
    if (node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete'))
      targets.push(node.argument);
    if (node.type === 'CallExpression' && MUTATING_METHOD.test(memberName(node.callee))) targets.push(node.callee);
    if (node.type === 'CallExpression' && memberName(node.callee) === 'assign' && node.arguments[0])
      change(node.arguments[0], false);
    if (node.type !== 'ExpressionStatement') return;
    const call = node.expression.type === 'AwaitExpression' ? node.expression.argument : node.expression;
    if (call.type !== 'CallExpression' || inert.has((rootOf(call.callee) as Identifier).name)) return;
    const isShown =
      node === code.program.body.at(-1) &&
      call.callee.type === 'MemberExpression' &&
      call.arguments.every(({ type }) => type !== 'Identifier');
    if (!isShown && !MUTATING_METHOD.test(memberName(call.callee)))
      for (const value of [call.callee, ...call.arguments]) change(value, true);
  });
  for (const target of targets) if (target.type === 'MemberExpression') change(target.object, false);
  const uses = [...code.outerUses, ...code.ownUses].filter((use) => isWithin(use, part) && !inert.has(use.name));
  return {
    uses: uses.map(({ name }) => name),
    assigns: uses.filter((use) => targets.includes(use)).map(({ name }) => name),
    changes,
  };
}

function isCallable(definition: AnyNode): boolean {
  const value = definition.type === 'VariableDeclarator' ? definition.init : definition;
  return /Function|Class|ObjectExpression/.test(value?.type ?? '');
}

/**
 * The variables that the last of `cells` declares or changes, itself or through the functions of the cells before it,
 * under any of their names, and the functions that use those. Its imports are not among them.
 */
export function setBy(cells: CellCode[]): string[] {
  const last = cells.at(-1)!;
  const inert = new Set(['console', ...cells.flatMap(importedBy)]);
  const definitions = new Map(
    cells.flatMap((code) => Array.from(code.definitions, ([name, node]) => [name, { node, code }] as const)),
  );
  const aliases = new Aliases(cells, inert);
  const functions = new Map<string, Effects>();
  for (const [name, { node, code }] of definitions)
    if (isCallable(node)) functions.set(name, effectsOf(node, code, inert, aliases));

  // A set is iterated to its end, with what is added on the way.
  const all = new Set([effectsOf(last.program, last, inert, aliases)]);
  for (const { uses } of all) for (const name of uses) if (functions.has(name)) all.add(functions.get(name)!);
  const changed = new Set([
    ...[...all].flatMap(({ assigns }) => assigns),
    ...aliases.reachedBy([...all].flatMap(({ changes }) => changes)),
  ]);
  for (const name of changed) {
    if (!definitions.has(name)) changed.delete(name);
    else for (const [user, { uses }] of functions) if (uses.includes(name)) changed.add(user);
  }
  return [...new Set([...last.declared, ...changed])];
}
