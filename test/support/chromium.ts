import type { LaunchOptions, Page } from 'playwright-core';
import { colorsOf } from './gif.js';
import { findProgram } from './requirements.js';

/** For `describe.skipIf(!CHROMIUM)`. */
export const CHROMIUM = process.env.COLENDA_CHROMIUM ?? findProgram('chromium');

export const launchOptions = (): LaunchOptions => ({
  executablePath: CHROMIUM,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
});

const WHOLE_PICTURE = { x: 0, y: 0, width: 640, height: 480 };

export async function readPicture(page: Page, area = WHOLE_PICTURE): Promise<Uint16Array> {
  const rgba = await page.evaluate(({ x, y, width, height }) => {
    const context = document.querySelector<HTMLCanvasElement>('#picture')?.getContext('2d');
    const bytes = new Uint8Array(
      context?.getImageData(x, y, width, height).data.buffer ?? new ArrayBuffer(0),
    );
    let text = '';
    for (let at = 0; at < bytes.length; at += 8192) {
      text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
    }
    return btoa(text);
  }, area);
  return colorsOf(Buffer.from(rgba, 'base64'));
}

const NUMERALS = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];

export async function readDigits(page: Page): Promise<string> {
  const masks = await page.$$eval('#digits svg', (digits) =>
    digits.map((digit) =>
      [...digit.children].reduce((mask, segment, bit) => mask | (Number(segment.matches('.lit')) << bit), 0),
    ),
  );
  return masks
    .map((mask) => (mask === 0 ? ' ' : NUMERALS.includes(mask) ? NUMERALS.indexOf(mask) : '?'))
    .join('');
}
