import type { MapObject, Properties, TiledMap } from '../../src/engine/index.js';
import outpost from '../../src/games/tanks/maps/outpost.tmx';

const TERRAIN: Record<string, string> = { '#': 'brick', S: 'steel', '~': 'water', B: 'base' };
const STARTS: Record<string, string> = { 1: 'player1', 2: 'player2', E: 'enemy' };

/** A stage of Tanks from ASCII art, a character to a tile. */
export function mapOf(art: string, properties: Properties = {}): TiledMap {
  const rows = art.match(/\S+/g) ?? [];
  const columns = rows[0]?.length ?? 0;
  const characters = [...rows.join('')];
  const cells = characters.map((key) => outpost.tiles.findIndex(({ type }) => type === TERRAIN[key]) + 1);
  const objects = characters.flatMap((key, n): MapObject[] => {
    const [x, y] = [(n % columns) * 24, Math.floor(n / columns) * 24];
    return STARTS[key] ? [{ ...outpost.objects[0], type: STARTS[key], x, y }] : [];
  });
  const layers = [{ ...outpost.layers[1], kind: 'tiles' as const, cells }];
  return { ...outpost, name: 'test', properties, columns, rows: rows.length, layers, objects };
}
