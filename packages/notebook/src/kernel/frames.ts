// Whose code a line of a stack trace is.
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installation } from '../installation.js';

const OWN_PACKAGES = join(installation.root, 'packages') + sep;
const NOT_THE_USERS = [
  'node:',
  'wasm:',
  'node_modules',
  '(<anonymous>)',
  OWN_PACKAGES,
  pathToFileURL(OWN_PACKAGES).href,
];

export function framesOf(stack: string): string[] {
  return stack.split('\n').filter((line) => /^\s+at /.test(line));
}

export function isUsers(frame: string): boolean {
  return !NOT_THE_USERS.some((part) => frame.includes(part));
}
