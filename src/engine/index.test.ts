import { readFileSync } from 'node:fs';
import * as engine from 'colenda';
import { expect, it } from 'vitest';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

it('has every export in the manual', () => {
  const manual = read('../../docs/engine.md') + read('../../docs/maps.md');
  const documented = new Set(
    manual
      .match(/```.*?```|`.*?`/gs)
      .join(' ')
      .match(/\w+/g),
  );
  const indexes = read('./index.ts') + read('./maps/index.ts');
  const types = [
    ...indexes.matchAll(/\btype (\w+|\{.*?\})/g),
    ...read('./maps/tiled-map.ts').matchAll(/^export \w+ (\w+)/gm),
  ].flatMap(([, names]) => names.match(/\w+/g));
  expect([...Object.keys(engine), ...types].filter((name) => !documented.has(name))).toEqual([]);
});
