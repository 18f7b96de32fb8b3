// Every download here goes to a server of this file's own.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { eegAlzheimer } from 'bochner';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { nodeOnFullDisk } from '../../../test/support/full-disk.js';
import { hasOutsideData } from '../../../test/support/outside-data.js';
import { evaluate, temporaryFolder } from '../../../test/support/processes.js';
import { outsideText } from '../dist/builtin/outside-data.js';

const TEXT = '1.5,0\n2.5,1\n'.repeat(20_000);
const realData = hasOutsideData('eeg-alzheimer') && process.env.BOCHNER_DATA;
const scratch = temporaryFolder();

let answer, requests, home, cache;
const server = createServer((request, response) => {
  requests.push(request.url);
  answer(response, request);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const file = {
  folder: 'study',
  name: 'table.csv',
  url: `${origin}/published/table.csv`,
  sha256: createHash('sha256').update(TEXT).digest('hex'),
};
const read = async () => (await outsideText('study', file)).text;

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

beforeEach(() => {
  [answer, requests, home] = [(response) => response.end(TEXT), [], mkdtempSync(join(scratch, 'home'))];
  cache = join(home, 'data/study/table.csv');
  vi.stubEnv('BOCHNER_HOME', home).stubEnv('BOCHNER_DATA', '').stubEnv('BOCHNER_MIRROR', '');
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => server.close());

test('a file is downloaded once, and again only if its cached copy is damaged', async () => {
  expect([await read(), await read()]).toEqual([TEXT, TEXT]);
  expect(requests).toEqual(['/published/table.csv']);
  writeFileSync(cache, TEXT.slice(0, 1000));
  expect(await read()).toBe(TEXT);
  expect([requests.length, readFileSync(cache, 'utf8')]).toEqual([2, TEXT]);
});

test('BOCHNER_DATA comes first, with either kind of line end, and must hold the published file', async () => {
  vi.stubEnv('BOCHNER_DATA', join(home, 'mine'));
  const own = join(home, 'mine/study/table.csv');
  put(own, TEXT.replaceAll('\n', '\r\n'));
  expect(await read()).toMatch(/^1.5,0\r\n/);
  put(own, `9${TEXT}`);
  await expect(read()).rejects.toThrow(`${own} is not the published file`);
  expect(requests).toEqual([]);
});

test.each([
  ['a refusal', (response) => response.writeHead(404).end(), 'the server answered 404'],
  ['a login page', (response) => response.end('<html>'), 'does not have the published checksum'],
  ['too much', (response) => response.end(TEXT.repeat(100)), 'does not have the published checksum'],
  [
    'a broken connection',
    (response) => response.write(TEXT.slice(0, 99), () => response.destroy()),
    'could not download',
  ],
])('after %s nothing is kept, and the message says where to put the file', async (_, behaviour, cause) => {
  answer = behaviour;
  const { message } = await read().catch((error) => error);
  for (const part of [cause, file.url, cache, 'BOCHNER_DATA']) expect(message).toContain(part);
  expect(existsSync(cache)).toBe(false);
});

test('a cache that cannot be written costs only a note', async () => {
  put(join(home, 'data'), 'a file in the way');
  expect(await outsideText('study', file)).toEqual({
    text: TEXT,
    warnings: [expect.stringContaining('could not be cached')],
  });
});

test('on a full disk the file is still given, and no part of it is cached', async () => {
  const source = `const { outsideText } = await import('./packages/datasets/dist/builtin/outside-data.js');
    const { text, warnings } = await outsideText('study', ${JSON.stringify(file)});
    console.log(text.length, ...warnings);`;
  const { stdout } = await nodeOnFullDisk(50, ['--input-type=module', '--eval', source]);
  expect(stdout).toContain(`${TEXT.length} table.csv could not be cached`);
  expect([readdirSync(dirname(cache)), await read()]).toEqual([[], TEXT]);
});

test('processes that download at once all get the file, and leave one whole copy', async () => {
  const waiting = [];
  answer = (response) => waiting.push(response) === 3 && waiting.forEach((each) => each.end(TEXT));
  const source = `const { outsideText } = await import('./packages/datasets/dist/builtin/outside-data.js');
    const { text, warnings } = await outsideText('study', ${JSON.stringify(file)});
    console.log(JSON.stringify([text.length, warnings]));`;
  expect(await Promise.all([1, 2, 3].map(() => evaluate(source)))).toEqual(Array(3).fill([TEXT.length, []]));
  expect([readdirSync(dirname(cache)), readFileSync(cache, 'utf8')]).toEqual([['table.csv'], TEXT]);
});

test('an EEG table that cannot be had names its address and its place', async () => {
  vi.stubEnv('BOCHNER_MIRROR', `${origin}/mirror/`).stubEnv('BOCHNER_DATA', home);
  answer = (response) => response.destroy();
  await expect(eegAlzheimer({ feature: 'higuchi' })).rejects.toThrow(
    `/Higuchi_Fractal_Dimension.csv elsewhere and save it as ${join(home, 'eeg-alzheimer/Higuchi_Fractal_Dimension.csv')}.`,
  );
  expect(requests).toEqual(['/mirror/eeg-alzheimer/Higuchi_Fractal_Dimension.csv']);
});

test.runIf(realData)('the five EEG tables come from a mirror, with their people and their credit', async () => {
  vi.stubEnv('BOCHNER_MIRROR', origin);
  answer = (response, request) => response.end(readFileSync(join(realData, request.url)));
  for (const feature of ['lempelZiv', 'relativePower', 'higuchi', 'spectralPower', 'sampleEntropy', 'higuchi']) {
    const { x, labels, groups, credit, warnings } = await eegAlzheimer({ feature });
    expect(x.shape).toEqual([514, feature === 'relativePower' ? 64 : 16]);
    expect(labels.filter((label) => label === 'Alzheimer').length).toBe(257);
    // Each of the 20 people has one label.
    expect(new Set(groups.map((person, row) => `${person} ${labels[row]}`)).size).toBe(20);
    expect([credit.citation, ...warnings].join()).toMatch(/Román.*inferred/);
  }
  expect(requests.length).toBe(5);
});
