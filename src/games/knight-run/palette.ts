import { type DialogStyle, rgb } from 'colenda';

export const WHITE = rgb(7, 7, 7);
export const GOLD = rgb(7, 6, 1);
export const MUTED = rgb(5, 4, 6);
export const NIGHT = rgb(0, 0, 1);
export const EMBER = rgb(7, 3, 0);
export const DIVIDER = rgb(2, 1, 3);

export const DIALOG: DialogStyle = { titleColor: GOLD, borderColor: EMBER, fillColor: NIGHT };
