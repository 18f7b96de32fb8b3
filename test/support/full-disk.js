import { run } from './processes.js';

/**
 * Runs Node where no file can grow past `kilobytes`. As on a full disk, a write is cut short and the next one fails.
 * The reason given is "file too large".
 */
export function nodeOnFullDisk(kilobytes, args, options) {
  const limited = `trap '' XFSZ; ulimit -f ${kilobytes}; exec "$@"`;
  return run('bash', ['-c', limited, 'bash', process.execPath, ...args], options);
}
