// What passes, as lines of JSON, between the grader and the two processes that run a submission's cells.
import type { Turn } from './remote.js';

/** The student's process runs the answers. The examiner's runs the tests, and never a line that the student wrote. */
export type Role = 'student' | 'examiner';

export const CHANNEL_FD = 3;

export interface RunRequest {
  code: string;
  /** Whether to show the value of the last expression. */
  show?: boolean;
  /** The instructor's ordinary cells before this one, in case it uses what they declare. */
  spare?: string[];
  /** For a test cell. */
  test?: { seed: number; points: number };
}

export interface Outcome {
  error?: { name: string; message: string };
  /** The points that a test cell earned. */
  score?: number;
}

export type ToHost = { run: RunRequest } | { turn: Turn };

export type FromHost =
  | { ready: true }
  | { printed: string }
  | { shown: { text?: string; png?: string; width?: number } }
  | { turn: Turn }
  | { done: Outcome };
