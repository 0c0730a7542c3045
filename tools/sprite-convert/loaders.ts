import { ColendaError } from '../../src/drivers/errors.js';
import { artExpression } from './art-module.js';
import { type ConvertOptions, convertFile } from './convert.js';
import { sizeText } from './image.js';
import { ART_EXTENSIONS } from './read/extensions.js';
import { AmbiguousSizeError } from './shape/fit.js';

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
      const files: string[] = [];
      const art = await convertFile(path, { ...options, onFile: (file) => files.push(file) }).catch(
        (error: Error) => {
          if (!(error.cause instanceof AmbiguousSizeError)) throw error;
          throw new ColendaError(
            `${path}: ${sizeText(error.cause.size)} is ambiguous: end the import in ?picture to keep its size, ?background to make blocks of it, or ?fit to shrink it to one sprite.`,
          );
        },
      );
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
  artLoader(new RegExp(`\\.(${ART_EXTENSIONS})$|\\?sprite$`), { as: 'sprite' }),
  artLoader(/\?fit$/, { as: 'sprite', fit: true }),
  artLoader(/\?picture$/, { as: 'picture' }),
  artLoader(/\?background$/, { as: 'background' }),
  mapLoader,
];
