// Which variables may lead to the same object. It reads the code without regard to its order, and errs towards yes.
import type { AnyNode, Function as FunctionNode, Identifier } from 'acorn';
import { full, fullAncestor } from 'acorn-walk';
import type { CellCode } from './cell-code.js';

/** The name of a variable that cells share, or what stands for a local one. */
export type Variable = string | object;

/** A variable that a value comes from. A new container holds its objects, but is none of them. */
interface Origin {
  variable: Variable;
  isNew: boolean;
}

interface Link extends Origin {
  holder: Variable;
  /** A parameter is its argument only during the call. */
  isPassing: boolean;
}

/** A change to the object in a variable or, if it is deep, to any object within it. */
export interface Change {
  variable: Variable;
  isDeep: boolean;
}

const GIVES_NO_OBJECT =
  /^(?:length|size|push|unshift|uniform|normals?|permutation|gamma|join|includes|has|some|every|indexOf|findIndex|to(?:Fixed|Precision|String)|stringify)$/;
const GIVES_NEW_CONTAINER =
  /^(?:slice|map|flat|flatMap|filter|concat|with|to(?:Sorted|Reversed|Spliced)|from|of|values|entries|fromEntries)$/;
const KEEPS_ARGUMENTS = /^(?:push|unshift|splice|set|add|fill)$/;
const COPIES = ['structuredClone', 'Math', 'Number', 'String', 'JSON'];

export const rootOf = (node: AnyNode): AnyNode =>
  node.type === 'MemberExpression'
    ? rootOf(node.object)
    : node.type === 'ChainExpression'
      ? rootOf(node.expression)
      : node;
export const memberName = (node: AnyNode): string =>
  node.type === 'MemberExpression' && !node.computed ? (node.property as Identifier).name : '';
const isFunction = (node: AnyNode | null | undefined): node is AnyNode & FunctionNode =>
  /Function/.test(node?.type ?? '');

/** What a pattern, or any other left side, assigns to. */
export function targetsOf(node: AnyNode | null): AnyNode[] {
  if (node?.type === 'ArrayPattern') return node.elements.flatMap(targetsOf);
  if (node?.type === 'ObjectPattern') return node.properties.flatMap(targetsOf);
  if (node?.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => targetsOf(id));
  if (node?.type === 'Property') return targetsOf(node.value);
  if (node?.type === 'RestElement') return targetsOf(node.argument);
  if (node?.type === 'AssignmentPattern') return targetsOf(node.left);
  return node ? [node] : [];
}

export class Aliases {
  readonly #links: Link[] = [];
  readonly #locals: Map<AnyNode, object>;
  readonly #inert: Set<string>;

  /** The functions named in `inert` are taken to keep nothing of their arguments. */
  constructor(cells: CellCode[], inert: Set<string>) {
    this.#locals = new Map(cells.flatMap(({ locals }) => [...locals]));
    this.#inert = new Set([...inert, ...COPIES]);
    const functions = new Map<Variable, FunctionNode>();
    for (const { program } of cells) {
      full(program, (node) => {
        const made = node.type === 'VariableDeclarator' ? node.init : node.type === 'FunctionDeclaration' ? node : null;
        if (isFunction(made) && 'id' in node && node.id) functions.set(this.#variableOf(node.id), made);
      });
    }
    for (const { program } of cells) fullAncestor(program, (node, _, above) => this.#read(node, above, functions));
  }

  #variableOf(node: AnyNode): Variable {
    return this.#locals.get(node) ?? (node as Identifier).name ?? node;
  }

  /** The variables whose objects the value of an expression may be, or hold. */
  originsOf(node: AnyNode | null | undefined): Origin[] {
    const within = (parts: (AnyNode | null)[], isNew = false): Origin[] =>
      parts.flatMap((part) => this.originsOf(part)).map((origin) => (isNew ? { ...origin, isNew } : origin));
    const inside = (parts: (AnyNode | null)[]): Origin[] =>
      within(parts).map((origin) => ({ ...origin, isNew: false }));
    switch (node?.type) {
      case 'Identifier':
        return this.#inert.has(node.name) && !this.#locals.has(node)
          ? []
          : [{ variable: this.#variableOf(node), isNew: false }];
      case 'MemberExpression':
        return GIVES_NO_OBJECT.test(memberName(node)) ? [] : inside([node.object]);
      case 'ArrayExpression':
        return within(node.elements, true);
      case 'ObjectExpression':
        return within(node.properties, true);
      case 'Property':
        return within([node.value]);
      case 'AwaitExpression':
      case 'SpreadElement':
        return within([node.argument]);
      case 'ChainExpression':
        return within([node.expression]);
      case 'ConditionalExpression':
        return within([node.consequent, node.alternate]);
      case 'AssignmentExpression':
      case 'LogicalExpression':
        return within([node.left, node.right]);
      case 'SequenceExpression':
        return within(node.expressions.slice(-1));
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return [{ variable: node, isNew: false }];
      case 'CallExpression':
      case 'NewExpression': {
        const [method, parts] = [memberName(node.callee), [node.callee, ...node.arguments]];
        if (GIVES_NO_OBJECT.test(method) || this.#inert.has((rootOf(node.callee) as Identifier).name)) return [];
        return node.type === 'NewExpression' || GIVES_NEW_CONTAINER.test(method) ? within(parts, true) : inside(parts);
      }
      default:
        return [];
    }
  }

  /** Notes that what `left` names now leads to the objects of `values`. */
  #bind(
    left: AnyNode,
    values: (AnyNode | null | undefined)[],
    how: { isPart?: boolean; isPassing?: boolean } = {},
  ): void {
    const { isPart = left.type.endsWith('Pattern'), isPassing = false } = how;
    for (const target of targetsOf(left)) {
      const holder = this.#variableOf(rootOf(target));
      for (const { variable, isNew } of values.flatMap((value) => this.originsOf(value)))
        this.#links.push({
          holder,
          variable,
          isPassing,
          isNew: target.type === 'MemberExpression' || (isNew && !isPart),
        });
    }
  }

  #read(node: AnyNode, above: AnyNode[], functions: Map<Variable, FunctionNode>): void {
    if (node.type === 'VariableDeclarator') this.#bind(node.id, [node.init]);
    if (node.type === 'AssignmentExpression' && !/[-+*/%]/.test(node.operator)) this.#bind(node.left, [node.right]);
    if (node.type === 'AssignmentPattern') this.#bind(node.left, [node.right]);
    if (node.type === 'ForOfStatement') this.#bind(node.left, [node.right], { isPart: true });
    // A function leads to what it returns.
    if (node.type === 'ArrowFunctionExpression' && node.expression) this.#bind(node, [node.body]);
    const around = node.type === 'ReturnStatement' && above.findLast(isFunction);
    if (around) this.#bind(around.type === 'FunctionDeclaration' ? around.id! : around, [node.argument]);
    if (node.type !== 'CallExpression') return;
    const { callee } = node;
    const passing = { isPassing: true };
    const called = isFunction(callee) ? callee : functions.get(this.#variableOf(callee));
    called?.params.forEach((parameter, index) =>
      this.#bind(parameter, parameter.type === 'RestElement' ? node.arguments : [node.arguments[index]], passing),
    );
    if (KEEPS_ARGUMENTS.test(memberName(callee))) this.#bind(callee, node.arguments);
    // A callback is given the parts of what the call works on.
    for (const argument of node.arguments) {
      const callback = isFunction(argument) ? argument : functions.get(this.#variableOf(argument));
      const others = [callee, ...node.arguments.filter((other) => other !== argument)];
      for (const parameter of callback?.params ?? []) this.#bind(parameter, others, { ...passing, isPart: true });
    }
  }

  /** The shared variables through which these changes can be seen. */
  reachedBy(changes: Change[]): string[] {
    const depths = new Map<Variable, boolean>();
    for (const pending = [...changes]; pending.length > 0;) {
      const { variable, isDeep } = pending.pop()!;
      if (depths.get(variable) || depths.get(variable) === isDeep) continue;
      depths.set(variable, isDeep);
      for (const link of this.#links)
        if (link.holder === variable && (isDeep || !link.isNew))
          pending.push({ variable: link.variable, isDeep: true });
    }
    const reached = new Set(depths.keys());
    for (const variable of reached)
      for (const link of this.#links) if (link.variable === variable && !link.isPassing) reached.add(link.holder);
    return [...reached].filter((variable) => typeof variable === 'string');
  }
}
