import { TRANSPARENT } from '../../../src/drivers/colenda/color.js';
import {
  BLOCK_COUNT,
  POLYGON_SLOTS_FRONT_TO_BACK,
  SCREEN_HEIGHT,
  SCREEN_WIDTH,
  SPRITE_PIXELS,
  SPRITE_REGISTERS,
  SPRITE_SIZE,
} from '../../../src/drivers/colenda/geometry.js';
import { encodeDataA, encodeSprite, Opcode } from '../../../src/drivers/colenda/instructions.js';
import { formatInstruction } from '../../../src/drivers/colenda/trace.js';
import { framesOf, type Kind, type NamedArt, type NamedFrame } from './names.js';
import { assignSlots } from './slots.js';
import { BANNER } from './source-code.js';

/** Takes the instructions that put art on the screen: a trace writes them down, and a preview executes them. */
export interface Stage {
  execute(dataA: number, dataB: number): void;
  comment?(text: string): void;
}

/** Wider than the 21 pixels in which one sprite hides another. Also the margin, as column 0 shows no sprite. */
const PITCH = 24;
const PER_ROW = Math.floor(SCREEN_WIDTH / PITCH) - 1;
export const SPRITES_PER_SCREEN = PER_ROW * (SCREEN_HEIGHT / PITCH - 1);

const BLACK = 0;

function store(stage: Stage, opcode: number, start: number, values: Iterable<number>): void {
  let address = start;
  for (const value of values) stage.execute(encodeDataA(opcode, address++), value);
}

/** The GPU's memory outlives a program, so whatever the last one left is switched off. */
function clearShapes(stage: Stage): void {
  stage.comment?.('A black background, with no sprites or polygons');
  store(stage, Opcode.register, 0, [BLACK, ...new Uint32Array(SPRITE_REGISTERS)]);
  store(stage, Opcode.polygon, 0, new Uint32Array(POLYGON_SLOTS_FRONT_TO_BACK.length));
}

/** Loads sprites and shows as many as there are registers, in rows, from place number `firstPlace`. */
export function showSprites(stage: Stage, frames: readonly NamedFrame[], firstPlace = 0): void {
  const slotted = assignSlots(frames);
  for (const [index, { name, slot, pixels }] of slotted.entries()) {
    stage.comment?.(`Slot ${slot}: ${name}`);
    store(stage, Opcode.spritePixel, slot * SPRITE_PIXELS, pixels);
    if (slotted[index + 1]?.slot === slot + 1) continue;
    stage.comment?.(`The first row of slot ${slot + 1}, which is drawn under ${name}`);
    store(
      stage,
      Opcode.spritePixel,
      (slot + 1) * SPRITE_PIXELS,
      new Uint16Array(SPRITE_SIZE).fill(TRANSPARENT),
    );
  }
  for (const [index, { name, slot }] of slotted.slice(0, SPRITE_REGISTERS).entries()) {
    const place = firstPlace + index;
    const [x, y] = [PITCH * (1 + (place % PER_ROW)), PITCH * (1 + Math.floor(place / PER_ROW))];
    stage.comment?.(`Register ${index + 1}: ${name} at ${x}, ${y}`);
    store(stage, Opcode.register, index + 1, [encodeSprite({ x, y, slot })]);
  }
}

export function showBlocks(stage: Stage, { name, pixels }: NamedFrame): void {
  stage.comment?.(`Blocks: ${name}`);
  store(stage, Opcode.block, 0, pixels);
}

/** Instructions for `colenda-run replay`. Several backgrounds come one after another. */
export function toTrace(items: readonly NamedArt[], kind: Kind): string {
  const lines = [`# ${BANNER}`];
  const stage: Stage = {
    execute: (dataA, dataB) => lines.push(formatInstruction(dataA, dataB)),
    comment: (text) => lines.push(`# ${text}`),
  };
  clearShapes(stage);
  if (kind === 'sprite') showSprites(stage, framesOf(items));
  const empty = { name: 'all transparent', pixels: new Uint16Array(BLOCK_COUNT).fill(TRANSPARENT) };
  for (const background of kind === 'sprite' ? [empty] : framesOf(items)) {
    showBlocks(stage, background);
    lines.push('frame');
  }
  return `${lines.join('\n')}\n`;
}
