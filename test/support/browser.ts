import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM, launchOptions, readDigits, readPicture } from './chromium.js';
import { COLENDA_RUN } from './commands.js';
import { scratchFolder } from './scratch.js';

export { CHROMIUM };

/** For `expect.poll`: long enough for a loaded machine. */
export const PATIENTLY = { timeout: 30_000, interval: 25 };

export interface ViewerPage {
  readonly page: Page;
  /** The 640 x 480 colours on the canvas. */
  picture(): Promise<Uint16Array>;
  colorAt(x: number, y: number): Promise<number>;
  /** The HEX digits, with a space for a dark one and `?` for anything but a numeral. */
  digits(): Promise<string>;
}

let browser: Promise<Browser> | undefined;
afterAll(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** Opens a viewer for the current test, which fails if the page throws. `prepare` runs before it loads. */
export async function openViewer(
  url: string,
  prepare?: (page: Page) => Promise<unknown>,
): Promise<ViewerPage> {
  browser ??= chromium.launch(launchOptions());
  const context = await (await browser).newContext({ viewport: { width: 1280, height: 800 } });
  const page = await context.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  await page.waitForSelector('#status:not([data-state=connecting])');
  return {
    page,
    picture: () => readPicture(page),
    colorAt: async (x, y) => (await readPicture(page, { x, y, width: 1, height: 1 }))[0],
    digits: () => readDigits(page),
  };
}

/** Starts the built `colenda-run` with a viewer on a free port, until the current test ends. */
export async function serveCommand(args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [COLENDA_RUN, ...args, '--port', '0', '--no-open'], {
    env: { ...process.env, COLENDA_DATA_DIR: scratchFolder(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');
  /** Resolves to the exit code. */
  const stop = async (signal: NodeJS.Signals = 'SIGINT'): Promise<number | null> => {
    child.kill(signal);
    return (await closed)[0];
  };
  onTestFinished(async () => void (await stop('SIGKILL')));

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(output);
        if (address) resolve(address[0]);
      });
    }
    closed.then(() => reject(new Error(`colenda-run ended without a viewer:\n${output}`)));
  });
  return { url, stop, output: () => output };
}

/** `serveCommand` and `openViewer` together. */
export async function playInBrowser(args: string[], env?: NodeJS.ProcessEnv) {
  const command = await serveCommand(args, env);
  return { ...command, ...(await openViewer(command.url)) };
}
