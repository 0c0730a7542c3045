import { truncateSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { GifWriter } from 'omggif';
import { describe, expect, it } from 'vitest';
import {
  colorsOf,
  encoder,
  folderWith,
  paint,
  png,
  shown,
  speckle,
  speckled,
} from '../../../test/support/images.js';
import { convertFile } from '../convert.js';

const convert = (bytes, name = 'a.png') => convertFile(folderWith({ [name]: bytes })(name));
const framesOf = (art) => art.frames.map((frame) => [...frame]);

const fewColors = (x, y) => [7, 56, 448, 510, 511, 0][speckle(x, y) % 6];
const art = paint(20, 20, (x, y) => shown(fewColors(x, y)));
const film = paint(20, 60, (x, y) => shown([7, 56, 448][Math.floor(y / 20)] + (x === y % 20 ? 0o100 : 0)));

function gif(width, height, frames) {
  const bytes = Buffer.alloc(1000 + 40 * frames);
  const writer = new GifWriter(bytes, width, height, { palette: [0xff0000, 0x0000ff] });
  for (let frame = 0; frame < frames; frame++) writer.addFrame(frame % 2, 0, 1, 1, [frame % 2]);
  return bytes.subarray(0, writer.end());
}

async function pngThatClaims(width, height) {
  const bytes = await png(art);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

describe('image formats', () => {
  it.each([
    ['interlaced PNG', (image) => image.png({ progressive: true })],
    ['palette PNG', (image) => image.png({ palette: true, dither: 0 })],
    ['16-bit PNG', (image) => image.toColourspace('rgb16').png()],
    ['WebP', (image) => image.webp({ lossless: true })],
    ['GIF', (image) => image.gif({ dither: 0 })],
    ['TIFF', (image) => image.tiff({ compression: 'lzw' })],
  ])('reads %s by its content, whatever it is called', async (_, encode) => {
    const converted = await convert(await encode(encoder(art)).toBuffer());
    expect(framesOf(converted)).toEqual([colorsOf(20, 20, fewColors)]);
  });

  it.each(['b-w', 'grey16'])('reads %s as grey', async (space) => {
    const level = (x) => (x % 8) * 0o111;
    const bytes = await encoder(paint(20, 20, (x) => shown(level(x))))
      .removeAlpha()
      .toColourspace(space)
      .png()
      .toBuffer();
    expect(framesOf(await convert(bytes))).toEqual([colorsOf(20, 20, level)]);
  });

  it('reads SVG', async () => {
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><path d="M0 0h50v100H0z" fill="red"/></svg>';
    expect(framesOf(await convert(svg, 'a.svg'))).toEqual([colorsOf(20, 20, (x) => (x < 10 ? 7 : 510))]);
  });

  it('turns a JPEG upright by its EXIF', async () => {
    const sideways = paint(96, 48, (x) => shown(x < 48 ? 7 : 448));
    const bytes = await encoder(sideways).withMetadata({ orientation: 6 }).jpeg({ quality: 100 }).toBuffer();
    const [pixels] = framesOf(await convert(bytes, 'a.jpg'));
    expect([pixels[2 * 20 + 10], pixels[17 * 20 + 10], pixels[10 * 20 + 2]]).toEqual([7, 448, 510]);
  });

  it.each(['gif', 'webp'])('reads an animated %s as frames with durations', async (format) => {
    const bytes = await encoder(film, 20)
      [format]({ delay: [50, 0, 200], lossless: true })
      .toBuffer();
    const converted = await convert(bytes);
    expect(converted.frames.map((frame) => frame[1])).toEqual([7, 56, 448]);
    expect(converted.durations).toEqual([50, 100, 200]);
  });

  it('draws each frame of a GIF over the one before', async () => {
    const { frames } = await convert(gif(20, 20, 2));
    expect(frames.map((frame) => [frame[0], frame[1]])).toEqual([
      [7, 0],
      [7, 448],
    ]);
  });

  it('reads a GIF that has something after its end', async () => {
    expect((await convert(Buffer.concat([gif(20, 20, 2), Buffer.from('\nmore')]))).frames).toHaveLength(2);
  });
});

describe('bad files', () => {
  it.each([
    ['a BMP', () => `BM${'\0'.repeat(80)}`, /BMP is not supported: save it as PNG/],
    ['text', () => 'hello', /not in a supported image format/],
    ['an empty file', () => '', /is empty/],
    ['too many pixels', () => pngThatClaims(9000, 9000), /9000 x 9000.*64 megapixels/],
    ['too long a strip', () => pngThatClaims(100_000, 20), /4096 frames/],
    ['too many frames', () => gif(20, 20, 4097), /4097 frames, over the limit of 4096/],
    ['too many pixels over all frames', () => gif(2000, 2000, 20), /20 pictures of 2000 x 2000/],
  ])('names the file and the cause for %s', async (_, make, cause) => {
    const { message } = await convert(await make()).catch((error) => error);
    expect(message).toMatch(/^[^\n]*a\.png: [^\n]*$/);
    expect(message).toMatch(cause);
  });

  it('refuses a huge file without reading it', async () => {
    const path = folderWith({ 'a.png': 'x' })('a.png');
    truncateSync(path, 3 * 2 ** 30);
    await expect(convertFile(path)).rejects.toThrow(/limit of 200 MB/);
  });

  it.each(['png', 'jpeg', 'webp', 'tiff'])('refuses a truncated %s', async (format) => {
    const bytes = await encoder(speckled(30, 30))[format]().toBuffer();
    await expect(convert(bytes.subarray(0, bytes.length * 0.8))).rejects.toThrow(/truncated/);
  });

  it('refuses an animated GIF wherever it is cut', async () => {
    const bytes = gif(20, 20, 3);
    for (let length = 6; length < bytes.length; length++) {
      await expect(convert(bytes.subarray(0, length))).rejects.toThrow(/truncated/);
    }
  });

  it('gives frames or a remedy for a GIF with any byte changed', async () => {
    const whole = gif(20, 20, 3);
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
        const outcome = await convert(whole.map((old, index) => (index === at ? byte : old))).catch(
          (error) => error,
        );
        if (outcome instanceof Error) expect(outcome.cause.name).toBe('ColendaError');
        else expect(outcome.frames[0]).toHaveLength(400);
      }),
      { seed: 1 },
    );
  });
});
