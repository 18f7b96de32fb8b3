import { createRequire } from 'node:module';
import type Koffi from 'koffi';

/** The foreign-function library, loaded on first use. */
export function koffi(): typeof Koffi {
  return createRequire(import.meta.url)('koffi');
}
