// A graded cell's outputs. The instructor's browser shows them, so they are only text and PNG images, of limited size.
import type { Output } from '../notebook.js';
import type { FromHost } from './messages.js';

const MAX_TEXT = 20_000;
const MAX_IMAGES = 5_000_000;

export class Outputs {
  readonly list: Output[] = [];
  readonly #text = new Map<unknown, number>();
  #images = 0;

  /** Each speaker has an allowance of its own, so that a talkative answer does not crowd out the feedback. */
  #allow(text: unknown, speaker: unknown): string {
    const used = this.#text.get(speaker) ?? 0;
    if (typeof text !== 'string' || used > MAX_TEXT) return '';
    this.#text.set(speaker, used + text.length);
    // Half of a surrogate pair cannot be saved.
    const kept = Buffer.from(text.slice(0, MAX_TEXT - used)).toString();
    return used + text.length > MAX_TEXT ? `${kept}\n… the rest is left out.\n` : kept;
  }

  /** All goes to stdout, since nbgrader fails a test that writes to stderr. */
  print(text: unknown, speaker?: unknown): void {
    const allowed = this.#allow(text, speaker);
    const last = this.list.at(-1);
    if (last?.output_type === 'stream') last.text += allowed;
    else if (allowed) this.list.push({ output_type: 'stream', name: 'stdout', text: allowed });
  }

  add(message: FromHost, speaker: unknown): void {
    if ('printed' in message) this.print(message.printed, speaker);
    if (!('shown' in message)) return;
    const { text, png, width } = message.shown;
    if (
      typeof png !== 'string' ||
      !/^iVBOR[\w+/=]*$/.test(png) ||
      (this.#images += Math.max(png.length, 50_000)) > MAX_IMAGES
    )
      return this.print(`${text}\n`, speaker);
    this.list.push({
      output_type: 'display_data',
      data: { 'text/plain': this.#allow(text, speaker), 'image/png': png },
      metadata: Number.isInteger(width) ? { 'image/png': { width } } : {},
    });
  }

  fail(name: unknown, message: unknown): void {
    const [ename, evalue] = [name, message].map((text) => this.#allow(text, 'errors'));
    this.list.push({ output_type: 'error', ename, evalue, traceback: [`${ename}: ${evalue}`] });
  }

  /** nbgrader reads a test's result as its score. */
  score(points: number, count: number): void {
    this.list.push({
      output_type: 'execute_result',
      execution_count: count,
      data: { 'text/plain': String(points) },
      metadata: {},
    });
  }
}
