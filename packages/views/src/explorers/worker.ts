// The entry of an explorer's web worker. The build bundles it into widget/worker-source.js.
import { compute } from './compute.js';
import type { Outcome, Subject } from './explorer.js';

/** The data come once, with a worker's first request. */
export interface Request {
  subject?: Subject;
  settings: Subject['settings'];
}

export type Reply = Outcome | { error: string };

let subject: Subject;

function replyTo(request: Request): Reply {
  subject = request.subject ?? subject;
  try {
    return compute({ ...subject, settings: request.settings } as Subject);
  } catch (error) {
    return { error: (error as Error).message };
  }
}

addEventListener('message', ({ data }: MessageEvent<Request>) => postMessage(replyTo(data)));
