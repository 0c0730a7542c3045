import type { Art } from '../../src/engine/art.js';

/** The character of a palette's first colour. Those after it are plain ASCII for 91 colours. */
const FIRST_CHARACTER = '#'.charCodeAt(0);

/** A JavaScript expression that gives `art` and needs no import: a palette, and one character for each pixel. */
export function artExpression({ frames, ...rest }: Art): string {
  const characters = new Map<number, string>();
  const texts = frames.map((frame) => {
    let text = '';
    for (const color of frame) {
      if (!characters.has(color))
        characters.set(color, String.fromCharCode(FIRST_CHARACTER + characters.size));
      text += characters.get(color);
    }
    return text;
  });
  // In an object literal a tag named __proto__ would set the prototype. JSON.parse keeps it a name.
  return `/* @__PURE__ */ (() => {
  const palette = ${JSON.stringify([...characters.keys()])};
  const frames = ${JSON.stringify(texts)}.map((text) => {
    const pixels = new Uint16Array(text.length);
    for (let i = 0; i < text.length; i++) pixels[i] = palette[text.charCodeAt(i) - ${FIRST_CHARACTER}];
    return pixels;
  });
  return { ...JSON.parse(${JSON.stringify(JSON.stringify(rest))}), frames };
})()`;
}
