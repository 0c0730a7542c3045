import { type Color, TRANSPARENT } from '../../drivers/colenda/color.js';
import { COLUMNS, ROWS } from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import type { Rect } from '../geometry.js';
import { blankBitmap, fillRect } from '../pixels.js';
import type { BlockPicture } from './scroll.js';
import { drawCircle, drawLine } from './shapes.js';
import { drawText, type TextStyle } from './text.js';

export const isOnScreen = (x: number, y: number): boolean => x >= 0 && x < COLUMNS && y >= 0 && y < ROWS;

/** The blocks of one frame. Positions are whole numbers, and may lie off the screen. */
export class BlockLayer {
  readonly bitmap = blankBitmap(COLUMNS, ROWS);

  clear(): void {
    this.bitmap.pixels.fill(TRANSPARENT);
  }

  commit(gpu: Gpu): void {
    gpu.setBlocks(this.bitmap.pixels);
  }

  colorAt(x: number, y: number): Color {
    return isOnScreen(x, y) ? this.bitmap.pixels[y * COLUMNS + x] : TRANSPARENT;
  }

  block(x: number, y: number, color: Color): void {
    if (isOnScreen(x, y)) this.bitmap.pixels[y * COLUMNS + x] = color;
  }

  rect(x: number, y: number, width: number, height: number, color: Color): void {
    fillRect(this.bitmap, x, y, width, height, color);
  }

  line(x1: number, y1: number, x2: number, y2: number, color: Color): void {
    drawLine(this.bitmap, x1, y1, x2, y2, color);
  }

  circle(x: number, y: number, radius: number, color: Color, isFilled: boolean): void {
    drawCircle(this.bitmap, x, y, radius, color, isFilled);
  }

  picture(picture: BlockPicture, x: number, y: number): void {
    picture.paste(this.bitmap, x, y);
  }

  scroll(picture: BlockPicture, area: Rect, axis: 'x' | 'y', offset: number): void {
    picture.scroll(this.bitmap, area, axis, offset);
  }

  text(text: string, x: number, y: number, color: Color, style: TextStyle): void {
    drawText(this.bitmap, text, x, y, color, style);
  }
}
