import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CLEAR, encoder, paint, shown, speckle, speckled } from '../../../test/support/images.js';
import { centre, cut, gather, place } from '../image.js';
import { fitFrames } from './fit.js';

const BOX = { width: 20, height: 20 };

/** Which old pixel a new one shows. */
const TOOLS = {
  middle: (at, scale) => Math.floor((at + 0.5) * scale),
  corner: (at, scale) => Math.floor(at * scale),
  rectangles: (at, scale) => Math.ceil((at + 1) * scale - 1e-9) - 1,
};

function enlarge(art, factor, tool = TOOLS.middle) {
  const [width, height] = [Math.round(art.width * factor), Math.round(art.height * factor)];
  const pick = (x, y) => tool(y, art.height / height) * art.width + tool(x, art.width / width);
  return gather(art, { width, height }, pick);
}

function expectBack(image, ...frames) {
  const hex = ({ data }) => Buffer.from(data).toString('hex');
  expect(fitFrames([image], BOX, 'guess').map(hex)).toEqual(frames.map((frame) => hex(centre(frame, BOX))));
}

const factors = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((percent) => percent / 100);
const tools = fc.constantFrom(...Object.values(TOOLS));

describe('enlarged pixel art', () => {
  it('comes back from every size that sharp enlarges it to', async () => {
    const art = speckled(20, 20);
    for (const side of [...Array.from({ length: 80 }, (_, index) => 21 + index), 333, 1300, 1311]) {
      const data = await encoder(art).resize(side, side, { kernel: 'nearest' }).raw().toBuffer();
      expectBack({ width: side, height: side, data }, art);
    }
  });

  it('comes back at its own size, whatever that is, by any factor and tool', () => {
    const side = fc.integer({ min: 6, max: 20 });
    fc.assert(
      fc.property(side, side, factors(3.5, 12), tools, (width, height, factor, tool) => {
        // These are sprites with large pixels, and sizes that may be sheets.
        fc.pre(Math.max(width, height) !== 10);
        const art = speckled(width, height, width);
        const image = enlarge(art, factor, tool);
        fc.pre(width === height || image.width % 20 !== 0 || image.height % 20 !== 0);
        expectBack(image, art);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('comes back when it is a few flat shapes', () => {
    const coordinate = fc.integer({ min: 0, max: 19 });
    const shapes = fc.array(fc.tuple(coordinate, coordinate, coordinate, coordinate), { maxLength: 3 });
    fc.assert(
      fc.property(shapes, factors(2, 15), tools, (boxes, factor, tool) => {
        const art = paint(20, 20, (x, y) => {
          const top = boxes.findIndex(
            ([left, up, w, h]) => x >= left && x <= left + w && y >= up && y <= up + h,
          );
          return top < 0 ? CLEAR : shown(7 << top);
        });
        expectBack(enlarge(art, factor, tool), art);
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  it.each([2, 4, 5, 10])('stays 20 x 20 when it is drawn in squares of %i', (square) => {
    const art = enlarge(speckled(20 / square, 20 / square), square);
    for (const factor of [2, 3.35, 65]) expectBack(enlarge(art, factor), art);
  });

  it('is 10 x 10 when only that size gives a whole factor', () => {
    for (const factor of [3, 7, 65]) expectBack(enlarge(speckled(10, 10), factor), speckled(10, 10));
  });

  it.each([
    [8, 3],
    [12, 2],
    [16, 1.5],
  ])('is %i pixels wide at a factor of %d, where the 20 x 20 grid may fit by luck', (side, factor) => {
    expectBack(enlarge(speckled(side, side), factor), speckled(side, side));
  });

  it('keeps its place within empty margins', () => {
    const art = place(speckled(5, 6), { width: 16, height: 16 }, 2, 7);
    for (const factor of [2, 7.3, 64]) expectBack(enlarge(art, factor), art);
  });

  it('is found on a larger canvas, off its own grid', () => {
    const art = speckled(14, 17);
    expectBack(place(enlarge(art, 9), { width: 301, height: 257 }, 13, 58), art);
  });

  it('ignores colours that were left in transparent pixels', () => {
    const image = enlarge(speckled(16, 16), 6);
    for (let at = 0; at < image.data.length; at += 4) if (image.data[at + 3] === 0) image.data[at] = at % 251;
    const [{ data }] = fitFrames([image], BOX, 'guess');
    const visible = data.map((value, at) => (data[at | 3] === 0 ? 0 : value));
    expect(visible).toEqual(centre(speckled(16, 16), BOX).data);
  });

  it('gives the frames of an enlarged strip', () => {
    const strip = speckled(60, 20);
    expectBack(enlarge(strip, 10), ...[0, 20, 40].map((x) => cut(strip, { ...BOX, x, y: 0 })));
  });

  it('comes back when it is detailed, even at a size that could be a sheet', () => {
    expectBack(enlarge(speckled(20, 10), 10), speckled(20, 10));
    expectBack(enlarge(speckled(16, 12), 10), speckled(16, 12));
  });

  it('is not seen in a flag, which fills the sprite', () => {
    const flag = paint(330, 330, (x) => shown(speckle(Math.floor(x / 110), 0, 3) & 0o377));
    const [{ data }] = fitFrames([flag], BOX, 'guess');
    expect(data.filter((value, at) => at % 4 === 3 && value === 255)).toHaveLength(400);
  });
});
