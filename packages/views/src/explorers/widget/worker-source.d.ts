/** ../worker.ts with all that it imports, gzipped and in base64. scripts/bundle-worker.js writes the module. */
export const WORKER_SOURCE: string;
