/** The error for a text of the author's that a library could not parse. */
export function invalid(what: string, format: string, cause: unknown): Error {
  const { message } = cause as Error;
  const reason = /call stack|string length/.test(message) ? 'it is nested too deeply, or refers to itself.' : message;
  return new Error(`${what} is not valid ${format}: ${reason.slice(0, 500)}`, { cause });
}

/** Says where `work` failed, if it does. */
export function naming<T>(place: string, work: Promise<T>): Promise<T> {
  return work.catch((cause: Error) => {
    throw new Error(`${place}: ${cause.message}`, { cause });
  });
}
