import { artExpression } from './art-module.js';
import type { ConvertOptions } from './convert.js';

export interface LoadedModule {
  /** JavaScript that imports nothing. */
  readonly code: string;
  /** Every file that was read, for watching. */
  readonly files: readonly string[];
}

export interface Loader {
  /** Tested on an import's path with its `?query`, in any letter case. */
  readonly filter: RegExp;
  /** `query` comes without its question mark. */
  load(path: string, query: string): Promise<LoadedModule>;
}

function artLoader(filter: RegExp, options: ConvertOptions): Loader {
  return {
    filter,
    async load(path) {
      const { convertFile } = await import('./convert.js');
      const files: string[] = [];
      const art = await convertFile(path, { ...options, onFile: (file) => files.push(file) });
      return { code: `export default ${artExpression(art)};\n`, files };
    },
  };
}

const mapLoader: Loader = {
  filter: /\.tm[xj]$|\?map$/,
  async load(path) {
    const { readMap } = await import('./tiled/read-map.js');
    const files: string[] = [];
    const map = await readMap(path, { onFile: (file) => files.push(file) });
    return {
      code: `export default /* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(map))});\n`,
      files,
    };
  },
};

/** What a game can import besides code. The first match wins, and types/ declares the same names. */
export const LOADERS: readonly Loader[] = [
  artLoader(/\.(png|gif|webp|jpe?g|svg|tiff?|avif|pixil|piskel)$|\?sprite$/, { as: 'sprite' }),
  artLoader(/\?picture$/, { as: 'picture' }),
  artLoader(/\?background$/, { as: 'background' }),
  mapLoader,
];
