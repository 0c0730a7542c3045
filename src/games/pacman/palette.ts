import { rgb } from 'colenda';

export const BLACK = rgb(0, 0, 0);
export const WHITE = rgb(7, 7, 7);
export const YELLOW = rgb(7, 7, 0);
export const RED = rgb(7, 1, 0);
export const PINK = rgb(7, 4, 6);
export const CYAN = rgb(0, 6, 7);
export const BLUE = rgb(1, 2, 7);
export const GREY = rgb(3, 3, 5);
export const DIM = rgb(2, 2, 4);
export const HINT = rgb(0, 4, 5);
export const PELLET = rgb(7, 5, 4);
