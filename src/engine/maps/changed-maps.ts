import type { TiledMap } from './tiled-map.js';

/** The player's maps, less those that are only copies of the game's own, as `colenda-run maps` makes them. */
export function changedMaps(own: readonly TiledMap[], shipped: readonly TiledMap[]): TiledMap[] {
  const isCopy = (a: TiledMap, b: TiledMap): boolean =>
    a.name === b.name && JSON.stringify(a) === JSON.stringify(b);
  return own.filter((map) => !shipped.some((other) => isCopy(map, other)));
}
