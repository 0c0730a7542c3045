import { type Color, type DialogStyle, rgb } from 'colenda';
import type { ItemColor } from './race.js';

export const INK = rgb(0, 0, 1);
export const WHITE = rgb(7, 7, 7);
export const GOLD = rgb(7, 6, 0);
export const MUTED = rgb(4, 4, 5);
export const UNLIT = rgb(1, 1, 2);

export const PLAYER_COLORS = [rgb(0, 5, 7), rgb(7, 4, 0)] as const;

export const ITEM_LOOKS: Readonly<Record<ItemColor, { readonly color: Color; readonly word: string }>> = {
  red: { color: rgb(7, 0, 0), word: 'DROP' },
  green: { color: rgb(0, 5, 0), word: 'MASH' },
  blue: { color: rgb(0, 2, 7), word: 'CLEAR' },
};

export const DIALOG: DialogStyle = { titleColor: GOLD, fillColor: INK };
