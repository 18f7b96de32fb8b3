// Jupyter's messages as ZeroMQ frames.
import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';

export const PROTOCOL_VERSION = '5.3';

export type Content = Record<string, unknown>;

export interface Message {
  identities: Buffer[];
  header: { msg_id: string; msg_type: string };
  parent: { msg_id?: string };
  content: Content;
}

export const CHANNELS = ['shell', 'control', 'stdin', 'iopub', 'hb'] as const;

export type Channel = (typeof CHANNELS)[number];

/** The contents of a connection file. */
export type Connection = Signing & { transport: string; ip: string } & Record<`${Channel}_port`, number>;

interface Signing {
  key: string;
  signature_scheme?: string;
}

/** A kernel that chooses its own ports prints its connection on a line that starts with this. */
export const CONNECTION_MARK = 'bochner-connection ';

/** A socket that never waits and never drops: ZeroMQ's defaults lose messages after a few hundred. */
export const LOSSLESS = { sendTimeout: 0, sendHighWaterMark: 0, linger: 200 };

const DELIMITER = Buffer.from('<IDS|MSG>');
const SESSION = randomUUID();

export function addressOf(connection: Connection, channel: Channel): string {
  const { transport, ip } = connection;
  return `${transport}://${ip}${transport === 'ipc' ? '-' : ':'}${connection[`${channel}_port`]}`;
}

function sign({ key, signature_scheme = 'hmac-sha256' }: Signing, parts: (string | Buffer)[]): string {
  if (!key) return '';
  const start = createHmac(signature_scheme.replace('hmac-', ''), key);
  return parts.reduce((hmac, part) => hmac.update(part), start).digest('hex');
}

export function encode(
  signing: Signing,
  type: string,
  content: Content,
  cause?: Message,
): { id: string; frames: (string | Buffer)[] } {
  const id = randomUUID();
  const header = {
    msg_id: id,
    msg_type: type,
    session: SESSION,
    username: 'bochner',
    date: new Date().toISOString(),
    version: PROTOCOL_VERSION,
  };
  const parts = [header, cause?.header ?? {}, {}, content].map((part) => JSON.stringify(part));
  return { id, frames: [...(cause?.identities ?? []), DELIMITER, sign(signing, parts), ...parts] };
}

/** Nothing, for frames that are not a message with the right signature. */
export function decode(signing: Signing, frames: Buffer[]): Message | undefined {
  const start = frames.findIndex((frame) => frame.equals(DELIMITER));
  const parts = frames.slice(start + 2, start + 6);
  if (start < 0 || parts.length < 4) return undefined;
  const [given, expected] = [frames[start + 1], Buffer.from(sign(signing, parts))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
  try {
    const [header, parent, , content] = parts.map((part) => JSON.parse(part.toString()) ?? {});
    return typeof header.msg_type === 'string'
      ? { identities: frames.slice(0, start), header, parent, content }
      : undefined;
  } catch {
    return undefined;
  }
}
