import { type Art, cut, recolor, rgb } from 'colenda';
import { BLAST } from './battle.js';
import { ENEMIES, MISSILES, type MissileName, PLAYERS, POWER_UPS, TANKS } from './kinds.js';
import sheet from './maps/sheet.png?picture';
import { ALARM, NIGHT, WHITE } from './palette.js';

// All of the game's art. The sheet's top rows are the maps' tileset, and whatever turns is drawn facing up.

const CELL = 20;

const part = (x: number, y: number, width: number, height = width, frames = 1): Art =>
  cut(sheet, { x, y, width, height }, frames);

function byName<Name extends string, T>(names: readonly Name[], make: (name: Name, n: number) => T) {
  return Object.fromEntries(names.map((name, n) => [name, make(name, n)])) as Record<Name, T>;
}

/** A heavy tank's green, and what it fades to with each hit. */
const PAINT = [
  [rgb(6, 7, 5), rgb(4, 7, 3), rgb(3, 5, 2), rgb(1, 3, 0)],
  [rgb(7, 7, 6), rgb(6, 6, 3), rgb(4, 4, 2), rgb(2, 2, 0)],
  [rgb(6, 5, 5), rgb(5, 3, 3), rgb(4, 2, 2), rgb(2, 0, 0)],
];

/** For each tank and each number of hits taken, its two frames of track: plain, and with a lit outline. */
export const TANK_ART = byName([...PLAYERS, ...ENEMIES], (name, n) => {
  const { size, armour } = TANKS[name];
  const [first, second] = [0, 1].map((frame) => part((2 * n + frame) * CELL, 72, size));
  const art = { ...first, frames: [...first.frames, ...second.frames] };
  return PAINT.slice(0, armour).map((paint) => {
    const plain = recolor(
      art,
      PAINT[0].map((color, shade) => [color, paint[shade]]),
    );
    return { plain, lit: recolor(plain, [[NIGHT, n < PLAYERS.length ? WHITE : ALARM]]) };
  });
});

export const MISSILE_ART = byName(Object.keys(MISSILES) as MissileName[], (name, n) =>
  part(n * CELL, 92, MISSILES[name].size),
);
export const POWER_UP_ART = byName(POWER_UPS, (_, n) => part(n * CELL, 112, 19));
export const EXPLOSION = part(120, 92, 19, 19, BLAST.frames);
/** From 100 to 500. */
export const POINTS_ART = part(120, 112, CELL, 9, 5);

// These are drawn with a block for each pixel.
export const FIREBALL = part(0, 132, 7, 7, 5);
export const TWINKLE = part(40, 132, 3, 3, 4);
export const RUIN = part(56, 132, 6, 6, 2);
export const RAMPART = part(72, 132, 3);
export const EAGLE = part(80, 132, 5);
export const LOGO = part(0, 144, 69, 15);
/** Player 1, player 2 and an enemy. */
export const PROFILES = [80, 104, 128].map((x) => part(x, 144, 21, 10));
export const CUP = part(160, 144, 15);
export const SKYLINE = part(0, 168, 80, 24);
