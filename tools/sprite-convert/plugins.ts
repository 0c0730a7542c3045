import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { messageOf } from '../../src/drivers/errors.js';
import { LOADERS, type LoadedModule } from './loaders.js';

function splitQuery(id: string): [path: string, query: string] {
  const [, path = id, query = ''] = /^(.*)\?([^?/\\.]*)$/s.exec(id) ?? [];
  return [path, query];
}

function loadAsset(id: string): Promise<LoadedModule> | undefined {
  return LOADERS.find(({ filter }) => new RegExp(filter, 'i').test(id))?.load(...splitQuery(id));
}

/** Lets code that esbuild bundles import art. */
export function artPlugin(): Plugin {
  return {
    name: 'colenda-art',
    setup(build) {
      // esbuild resolves the path, and hands over the query as `suffix`, where a filter cannot see it.
      build.onLoad({ filter: /./, namespace: 'file' }, async ({ path, suffix }) => {
        try {
          const loaded = await loadAsset(path + suffix);
          return loaded && { contents: loaded.code, loader: 'js', watchFiles: [...loaded.files] };
        } catch (error) {
          return { errors: [{ text: messageOf(error) }], watchFiles: [path] };
        }
      });
    },
  };
}

/** The part of Vite's plugin interface that is used here, so that these types do not need Vite. */
export interface ViteArtPlugin {
  readonly name: string;
  readonly enforce: 'pre';
  load(this: { addWatchFile(path: string): void }, id: string): Promise<string | undefined>;
}

/** Lets tests that vitest runs import art. */
export function viteArtPlugin(): ViteArtPlugin {
  return {
    name: 'colenda-art',
    enforce: 'pre',
    async load(id) {
      const loaded = await loadAsset(id);
      for (const file of loaded?.files ?? []) this.addWatchFile(resolve(file));
      return loaded?.code;
    },
  };
}
