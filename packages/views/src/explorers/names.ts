// Copied code is short if it can call the data what the notebook calls them. Otherwise it spells them out.
import { isList } from '@bochner/numerics';
import { isName } from './check.js';
import { type Explorer, isExplorer } from './explorer.js';

const MAX_PROPERTIES = 100;

/** The very objects that each explorer was given, by their part. */
export const givenData = new WeakMap<Explorer, Record<string, unknown>>();

/** Reads no getter, which might be slow or do anything. */
function entriesOf(holder: object): [string, unknown][] {
  return Object.keys(holder).map((name) => [name, Object.getOwnPropertyDescriptor(holder, name)?.value]);
}

function nameOf(data: unknown, variables: object): string | undefined {
  const own = entriesOf(variables);
  const held = own.flatMap(([name, value]): [string, unknown][] =>
    typeof value === 'object' && value !== null && !isList(value) && Object.keys(value).length <= MAX_PROPERTIES
      ? entriesOf(value).map(([property, inner]) => [`${name}.${property}`, inner])
      : [],
  );
  return [...own, ...held].find(([name, value]) => value === data && isName.accepts(name))?.[0];
}

/** An explorer with the names that its data have among `variables`. Any other value comes back as it is. */
export function withNames(value: unknown, variables: object): unknown {
  if (!isExplorer(value) || !givenData.has(value)) return value;
  const names = Object.entries(givenData.get(value)!).map(([part, data]) => [part, nameOf(data, variables)]);
  return { ...value, subject: { ...value.subject, names: Object.fromEntries(names) } };
}
