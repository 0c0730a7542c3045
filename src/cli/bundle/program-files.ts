import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { packagePath } from '../../drivers/package-path.js';

/** Contents by path inside the bundle. */
export type Files = Map<string, string | Uint8Array>;

const ROOT = packagePath('.');
const PC_ONLY =
  'The bundle cannot compile games or convert art: do that on a PC, with "colenda-run bundle" or "deploy".';

/** Left out, these would still be found in a node_modules above the bundle. */
const withoutPcOnlyPackages: Plugin = {
  name: 'pc-only',
  setup(builder) {
    builder.onResolve({ filter: /^(sharp|esbuild)$/ }, () => ({ path: 'refusal', namespace: 'pc-only' }));
    builder.onLoad({ filter: /./, namespace: 'pc-only' }, () => ({
      contents: `module.exports = {}; throw new Error(${JSON.stringify(PC_ONLY)});`,
    }));
  },
};

/**
 * The command, the engine and some built-in games, with their licences. The packages that they use are linked in,
 * since finding and reading each of their files takes long on the board.
 */
export async function programFiles(games: readonly string[]): Promise<Files> {
  const { name, version, type, license, dependencies } = JSON.parse(
    readFileSync(packagePath('package.json'), 'utf8'),
  );
  const files: Files = new Map();
  files.set('package.json', `${JSON.stringify({ name, version, type, license, private: true }, null, 2)}\n`);
  files.set('licenses/colenda.txt', readFileSync(packagePath('LICENSE')));
  addFolder(files, 'dist/viewer', packagePath('dist/viewer'));

  const entries = ['colenda-run', 'engine', 'drivers', ...games.map((game) => `games/${game}`)];
  const code = await link(files, {
    entryPoints: entries.map((entry) => ({ in: packagePath(`dist/${entry}.js`), out: `dist/${entry}` })),
    format: 'esm',
    splitting: true,
    chunkNames: 'dist/chunks/[hash]',
    banner: {
      js: "import{createRequire as colendaRequire}from'node:module';const require=colendaRequire(import.meta.url);",
    },
  });

  // What is loaded through createRequire is hidden from the linker.
  const required = Object.keys(dependencies).filter((dependency) =>
    new RegExp(`(import\\.meta\\.url\\)|equire\\d*)\\("${dependency}"\\)`).test(code),
  );
  await link(files, {
    entryPoints: required.map((dependency) => ({ in: dependency, out: `node_modules/${dependency}/index` })),
    format: 'cjs',
  });
  return files;
}

export function addFolder(files: Files, path: string, folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const [to, from] = [`${path}/${entry.name}`, join(folder, entry.name)];
    if (entry.isDirectory()) addFolder(files, to, from);
    else files.set(to, readFileSync(from));
  }
}

/** Adds the linked files and the licences of the packages in them, and returns all their code. */
async function link(files: Files, options: BuildOptions): Promise<string> {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: ROOT,
    outdir: ROOT,
    write: false,
    metafile: true,
    bundle: true,
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    logLevel: 'silent',
    plugins: [withoutPcOnlyPackages],
  });
  for (const { path, contents } of outputFiles) files.set(relative(ROOT, path), contents);
  for (const input of Object.keys(metafile.inputs)) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(join(ROOT, input)) ?? [];
    if (!folder || folder === ROOT) continue;
    files.set(`licenses/${name.replace('/', '-')}.txt`, licenceOf(folder));
  }
  return outputFiles.map(({ text }) => text).join('\n');
}

/** A package with no licence file has the text in its README. */
function licenceOf(folder: string): Buffer {
  const names = readdirSync(folder);
  const find = (pattern: RegExp): string | undefined => names.find((name) => pattern.test(name));
  return readFileSync(join(folder, find(/^licen[cs]e/i) ?? find(/^readme/i) ?? 'package.json'));
}
