import { writeFileSync } from 'node:fs';
import { build, context } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { colorsOf, folderWith, png, speckle, speckled } from '../../test/support/images.js';
import { artPlugin, convertFile, viteArtPlugin } from './index.js';

const FILES = {
  'Nave Espacial.PNG': await png(speckled(40, 20)),
  'wide.png': await png(speckled(80, 60)),
  'hero.json': JSON.stringify({
    frames: [{ frame: { x: 0, y: 0, w: 20, h: 20 }, duration: 70 }],
    meta: { image: 'wide.png', frameTags: [{ name: '"`\\', from: 0, to: 0 }] },
  }),
};

const evaluate = async (code) =>
  (await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`)).default;

async function bundle(at, specifier) {
  const stdin = { contents: `export { default } from './${specifier}';`, resolveDir: at() };
  const options = {
    stdin,
    bundle: true,
    write: false,
    format: 'esm',
    logLevel: 'silent',
    plugins: [artPlugin()],
  };
  return evaluate((await build(options)).outputFiles[0].text);
}

it.each([
  ['Nave Espacial.PNG', '', {}],
  ['hero.json', '?sprite', {}],
  ['wide.png', '?fit', { fit: true }],
  ['wide.png', '?background', { as: 'background' }],
])('importing %s%s gives what the library gives, in esbuild and in Vite', async (file, query, options) => {
  const at = folderWith(FILES);
  const expected = await convertFile(at(file), options);
  expect(await bundle(at, file + query)).toEqual(expected);
  expect(await evaluate(await viteArtPlugin().load.call({ addWatchFile() {} }, at(file) + query))).toEqual(
    expected,
  );
});

it('keeps every pixel of a picture', async () => {
  const art = await bundle(folderWith(FILES), 'Nave Espacial.PNG?picture');
  expect(art).toMatchObject({ width: 40, height: 20, frames: [Uint16Array.from(colorsOf(40, 20, speckle))] });
});

it('answers an ambiguous size with the endings of an import', async () => {
  await expect(bundle(folderWith(FILES), 'wide.png')).rejects.toThrow(/\?picture.*\?background.*\?fit/);
});

it("has a sheet's image watched too", async () => {
  const at = folderWith(FILES);
  const watched = [];
  await viteArtPlugin().load.call({ addWatchFile: (path) => watched.push(path) }, at('hero.json?sprite'));
  expect(watched).toEqual([at('hero.json'), at('wide.png')]);
});

it('says how to save a picture that cannot be imported', async () => {
  await expect(bundle(folderWith({ 'a.bmp': 'BM and so on' }), 'a.bmp')).rejects.toThrow('save it as PNG');
});

it('converts a sheet again in a rebuild once its image has changed', async () => {
  const at = folderWith(FILES);
  const builder = await context({
    stdin: { contents: "export { default } from './hero.json?sprite';", resolveDir: at() },
    bundle: true,
    write: false,
    format: 'esm',
    plugins: [artPlugin()],
  });
  onTestFinished(() => builder.dispose());
  const rebuild = async () => [...(await evaluate((await builder.rebuild()).outputFiles[0].text)).frames[0]];
  expect(await rebuild()).toEqual(await rebuild());
  writeFileSync(at('wide.png'), await png(speckled(20, 20, 5)));
  expect(await rebuild()).toEqual(colorsOf(20, 20, (x, y) => speckle(x, y, 5)));
});
