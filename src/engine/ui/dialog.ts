import { type Color, rgb } from '../../drivers/colenda/color.js';
import { COLUMNS, ROWS } from '../../drivers/colenda/geometry.js';
import type { Controls } from '../controls/controls.js';
import type { Button } from '../controls/input.js';
import type { Screen } from '../draw/screen.js';
import { textWidth } from '../draw/text.js';
import type { Context, Scene } from '../game.js';

export interface DialogStyle {
  readonly titleColor?: Color;
  readonly textColor?: Color;
  readonly borderColor?: Color;
  readonly fillColor?: Color;
}

const LINE_STYLE = { font: 'narrow' } as const;
const LINE_ROWS = 7;
const PADDING = 3;

/** A box in the middle of the screen, over whatever is there. A line has room for about 18 characters. */
export function drawDialog(
  screen: Screen,
  title: string,
  lines: readonly string[],
  style: DialogStyle = {},
): void {
  const {
    titleColor = rgb(7, 7, 0),
    textColor = rgb(7, 7, 7),
    borderColor = titleColor,
    fillColor = 0,
  } = style;
  const linesWidth = Math.max(0, ...lines.map((line) => textWidth(line, LINE_STYLE)));
  const width = Math.min(COLUMNS, Math.max(textWidth(title), linesWidth) + 2 * PADDING);
  const height = 2 * PADDING + 5 + (lines.length > 0 ? 1 + lines.length * LINE_ROWS : 0);
  const [left, top] = [(COLUMNS - width) >> 1, (ROWS - height) >> 1];
  screen.panel(left, top, width, height, fillColor);
  screen.outline(left, top, width, height, borderColor);
  screen.text(title, COLUMNS / 2, top + PADDING, titleColor, { align: 'center' });
  lines.forEach((line, n) => {
    screen.text(line, (COLUMNS - linesWidth) >> 1, top + PADDING + 8 + n * LINE_ROWS, textColor, LINE_STYLE);
  });
}

export interface PauseChoice {
  /** Names the button and what it does: 'KEY1 RESUME'. */
  readonly text: string;
  readonly button: Button;
  /** Without one, the choice resumes the game. */
  readonly action?: () => void;
}

/** `game.push(pauseScene, choices)` freezes the game under a box that lists them. */
export function pauseScene<C extends Controls>(
  game: Context<C>,
  choices: readonly PauseChoice[],
  style?: DialogStyle,
): Scene<C> {
  const lines = choices.map(({ text }) => text);
  return {
    name: 'pause',
    update() {
      const choice = choices.find(({ button }) => button.pressed);
      if (!choice) return;
      game.pop();
      choice.action?.();
    },
    draw: (screen) => drawDialog(screen, 'PAUSED', lines, style),
  };
}
