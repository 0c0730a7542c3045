import type { Color } from '../../drivers/colenda/color.js';
import type { Point, Rect } from '../geometry.js';

/** Custom properties. A colour or a file is text, an object is its id, and a class is a further set. */
export interface Properties {
  readonly [name: string]: string | number | boolean | Properties | undefined;
}

/** What Tiled lets a user say about anything. */
export interface Described {
  /** Its Class in Tiled, which some versions call Type. */
  readonly type: string;
  readonly properties: Properties;
}

/** Blocks, row by row. `x` and `y` place its corner, in blocks from that of its cell or layer. */
export interface MapPicture extends Rect {
  readonly frames: readonly (readonly Color[])[];
  /** Milliseconds for each frame of an animated tile. */
  readonly durations?: readonly number[];
}

export interface MapTile extends Described {
  /** Its number in the map's file, with Tiled's flip bits. */
  readonly gid: number;
  /** It has shapes in Tiled's collision editor. */
  readonly collides: boolean;
  /** Already flipped. */
  readonly picture: MapPicture;
}

/** Groups are flattened, and what they pass on to their layers is applied. */
interface Layer extends Described {
  readonly name: string;
  /** The names of the groups that hold it, outermost first. */
  readonly groups: readonly string[];
  readonly visible: boolean;
  readonly opacity: number;
  readonly tint?: Color;
  /** In pixels. */
  readonly offset: Point;
  readonly parallax: Point;
}

export interface TileLayer extends Layer {
  readonly kind: 'tiles';
  /** Row by row: 0 where it is empty, and otherwise one more than a position in the map's `tiles`. */
  readonly cells: readonly number[];
}

export interface ImageLayer extends Layer {
  readonly kind: 'image';
  readonly picture: MapPicture;
  readonly repeatX: boolean;
  readonly repeatY: boolean;
}

export type MapLayer = TileLayer | ImageLayer;

/** In pixels from the map's corner to its own top left one. It inherits from its template and its tile. */
export interface MapObject extends Described, Rect {
  readonly id: number;
  readonly name: string;
  readonly layer: string;
  readonly visible: boolean;
  readonly shape: 'rectangle' | 'ellipse' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile';
  /** Degrees clockwise. */
  readonly rotation: number;
  /** The corners of a polygon or polyline, from `x` and `y`. */
  readonly points?: readonly Point[];
  readonly text?: string;
  readonly gid?: number;
}

/** What importing a Tiled map gives. It is plain data, and all its pixels are the screen's. */
export interface TiledMap extends Described {
  readonly name: string;
  readonly columns: number;
  readonly rows: number;
  /** Whole blocks, so a multiple of 8. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly background?: Color;
  /** Those that the map uses, and those that have a class or properties. */
  readonly tiles: readonly MapTile[];
  /** Back to front. */
  readonly layers: readonly MapLayer[];
  readonly objects: readonly MapObject[];
}

/** How a game takes the player's own maps, from `--maps`. */
export interface MapRules {
  /** Pixels for each side of a tile. A function chooses them from the size of the part that has tiles in it. */
  readonly tileSize?: number | ((columns: number, rows: number) => number);
  /** Throws a `ColendaError` that says what to change in a map that cannot be played. It may return a remark. */
  check?(map: TiledMap): string | undefined;
}
