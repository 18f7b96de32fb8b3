// The Python side of the cases, in a process that answers one request at a time.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { python } from '../python.js';

export async function startPeer(folder, areas) {
  const script = fileURLToPath(new URL('usual.py', import.meta.url));
  const child = spawn(python, [script, folder, ...areas], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function answer() {
    const { value } = await lines.next();
    if (value === undefined) throw new Error('The Python peer has failed.');
    // The threads of its libraries would go on spinning during Bochner's turn.
    child.kill('SIGSTOP');
    return JSON.parse(value);
  }
  function ask(request) {
    child.kill('SIGCONT');
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return answer();
  }
  return {
    /** By case, the library that does the work. */
    libraries: await answer(),
    /** Makes the case's inputs and files, and gives what takes a turn of it. */
    async prepare(name, size) {
      await ask({ name, size });
      return (seconds) => ask({ seconds });
    },
    stop: () => child.kill('SIGKILL'),
  };
}
