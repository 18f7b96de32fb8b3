import which from 'which';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** The browser to test with. Without one the browser tests are skipped, except in CI. */
export const executablePath =
  process.env.BOCHNER_BROWSER ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

if (!executablePath) {
  const advice =
    'The browser tests need Chromium or Chrome. Install one (on Debian: apt install chromium), or set BOCHNER_BROWSER to its path.';
  if (process.env.CI) throw new Error(advice);
  process.stderr.write(`${advice}\n`);
}

/** How long a browser test waits for anything. Only a failure takes that long, and a busy machine must not cause one. */
export const PATIENCE = { timeout: 120_000 };
