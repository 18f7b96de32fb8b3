// The two processes of one submission. Either may end at any time, and is then started again with the cells that had run.
import { HostProcess, type Launch } from './host-process.js';
import type { FromHost, Outcome, Role, RunRequest } from './messages.js';
import type { Outputs } from './outputs.js';

/** How long a test has to report, once the student's process is stopped. */
const GRACE_MS = 5000;
const LOOK_MS = 250;

export interface Limits {
  cellSeconds: number;
  notebookSeconds: number;
}

function failure(message: string): Outcome {
  return { error: { name: 'Stopped', message } };
}

export class Sitting {
  /** What went wrong with the processes, for the instructor. */
  readonly incidents = new Set<string>();
  readonly #start: (role: Role) => HostProcess;
  readonly #hosts: Record<Role, HostProcess>;
  readonly #history: Record<Role, RunRequest[]> = { student: [], examiner: [] };
  readonly #limits: Limits;
  #spent = 0;
  #lastLook = performance.now();

  constructor(files: Record<Role, string>, settings: Launch & Limits) {
    this.#start = (role) => new HostProcess(role, files[role], settings);
    this.#hosts = { student: this.#start('student'), examiner: this.#start('examiner') };
    this.#limits = settings;
  }

  /** The time that grading has taken. A long gap between two looks means that it was suspended, as by Ctrl-Z. */
  #now(): number {
    const before = this.#lastLook;
    this.#lastLook = performance.now();
    return (this.#spent += Math.min(this.#lastLook - before, 2 * LOOK_MS));
  }

  get #timeLeft(): number {
    return 1000 * this.#limits.notebookSeconds - this.#now();
  }

  /** Passes turns to and fro while the examiner runs a cell. A student's process that has ended answers with the reason. */
  #connect(outputs?: Outputs): void {
    const { student, examiner } = this.#hosts;
    let isAsked = false;
    student.listener = (message?: FromHost) => {
      if (message && !('turn' in message)) return outputs?.add(message, 'student');
      if (!isAsked) return;
      isAsked = false;
      examiner.send({ turn: message ? { ...message.turn } : { threw: `The answer ${student.ending}.` } });
    };
    examiner.listener = (message?: FromHost) => {
      if (!message) return;
      if (!('turn' in message)) return outputs?.add(message, 'examiner');
      isAsked = true;
      if (student.ending) student.listener();
      else student.send(message);
    };
  }

  /** Stops a cell that is late, until the function that it gives is called. A busy machine costs the cell no time. */
  #limitTime(): () => void {
    const { student, examiner } = this.#hosts;
    const { cellSeconds, notebookSeconds } = this.#limits;
    const ownTime = (): number => this.#now() - student.queuedMs - examiner.queuedMs;
    const end = ownTime() + 1000 * cellSeconds;
    let timer: NodeJS.Timeout;
    const look = (): void => {
      const left = Math.min(end - ownTime(), this.#timeLeft);
      if (left > 0) return void (timer = setTimeout(look, Math.min(left, LOOK_MS)));
      const late = `did not finish in ${this.#timeLeft > 0 ? cellSeconds : `the notebook's ${notebookSeconds}`} seconds`;
      student.stop(late);
      timer = setTimeout(() => examiner.stop(late), GRACE_MS);
    };
    look();
    return () => clearTimeout(timer);
  }

  async #runOnce(role: Role, request: RunRequest, outputs?: Outputs): Promise<Outcome> {
    const { student } = this.#hosts;
    this.#connect(outputs);
    const finished = this.#limitTime();
    const outcome = await this.#hosts[role].run(request);
    finished();
    this.#connect();
    const { ending } = this.#hosts[role];
    // The student's process may be in the middle of a call that will never be answered.
    if (ending && role === 'examiner') student.stop(ending);
    return ending ? failure(`The cell ${ending}.`) : outcome;
  }

  async #revive(role: Role): Promise<void> {
    while (this.#timeLeft > 0) {
      const isNew = this.#hosts[role].ending !== undefined;
      if (isNew) this.#hosts[role] = this.#start(role);
      if (!(await this.#hosts[role].ready) || !isNew) return;
      const earlier = this.#history[role];
      for (const [index, request] of earlier.entries()) {
        await this.#runOnce(role, request);
        if (!this.#hosts[role].ending) continue;
        earlier.splice(index, 1);
        break;
      }
      if (!this.#hosts[role].ending) return;
    }
  }

  /** If the tests cannot start, the machine is at fault, and no mark must be recorded. */
  async begin(): Promise<void> {
    const { examiner } = this.#hosts;
    if (!(await examiner.ready)) throw new Error(`The process that runs the tests ${examiner.ending}.`);
  }

  /** Runs a cell in one of the processes. `name` is what an incident calls it. */
  async run(role: Role, name: string, request: RunRequest, outputs?: Outputs): Promise<Outcome> {
    await this.#revive('student');
    if (role === 'examiner') await this.#revive(role);
    if (this.#timeLeft <= 0) {
      const reason = `The notebook took more than ${this.#limits.notebookSeconds} seconds, so the rest did not run.`;
      this.incidents.add(reason);
      return failure(reason);
    }
    const outcome = await this.#runOnce(role, request, outputs);
    const ending = this.#hosts[role].ending ?? this.#hosts.student.ending;
    if (ending) this.incidents.add(`${name} ${ending}.`);
    if (!this.#hosts[role].ending && !request.test) this.#history[role].push({ ...request, show: false });
    return outcome;
  }

  close(): void {
    for (const host of Object.values(this.#hosts)) host.stop();
  }
}
