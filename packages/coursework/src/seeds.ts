import { createHmac } from 'node:crypto';

/** A seed for one purpose, which tells nothing of the course's secret. */
export function seedFor(secret: string, purpose: string): number {
  return createHmac('sha256', secret).update(purpose).digest().readUIntBE(0, 6);
}
