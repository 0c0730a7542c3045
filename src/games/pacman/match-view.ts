import { type Art, BLOCK_SIZE, COLUMNS, type Screen, SPRITE_SIZE } from 'colenda';
import { beatAt, drawEdibleGhost, drawEyes, drawGhost, drawPacman, GHOST_ART } from './actors.js';
import { Arcade } from './arcade.js';
import fruit from './art/fruit.png';
import caught from './art/pacman-caught.png';
import power from './art/power.png';
import { drawBanners } from './banners.js';
import type { Duel } from './duel.js';
import { CENTER, inTurn, NARROW, NARROW_CENTER, NARROW_RIGHT } from './lettering.js';
import {
  CELL_BLOCKS,
  CELL_SIZE,
  type Cell,
  columnOf,
  MAZE_COLUMNS,
  MAZE_ROWS,
  type Maze,
  rowOf,
} from './maze.js';
import { CYAN, DIM, GREY, PELLET, RED, WHITE, YELLOW } from './palette.js';
import type { Walker } from './walker.js';
import { GLOWING, paintWalls, WALL_COLORS } from './walls.js';

const AREA = { x: 10, y: 8, width: MAZE_COLUMNS * CELL_BLOCKS, height: MAZE_ROWS * CELL_BLOCKS };
const MARGIN = (CELL_SIZE - SPRITE_SIZE) / 2;
const LEFT = AREA.x * BLOCK_SIZE + MARGIN;
const TOP = AREA.y * BLOCK_SIZE + MARGIN;
const TOP_ROW = 2;
const BOTTOM_ROW = 54;
const ICON_Y = BOTTOM_ROW * BLOCK_SIZE + 10;
const POINTS_STYLE = { font: 'narrow', align: 'center', scale: 2 } as const;
const HINTS = ['KEY1 PAUSE', 'KEY3 MENU', 'KEY2 QUIT'];

/** After a catch, everyone stands still for this long before Pac-Man folds up. */
const SHOCK_STEPS = 30;
const STEPS_PER_CAUGHT_FRAME = 7;
const FADING_STEPS = 110;
const GLOW_ROWS = 8;

const xOf = (cell: Cell): number => LEFT + columnOf(cell) * CELL_SIZE;
const yOf = (cell: Cell): number => TOP + rowOf(cell) * CELL_SIZE;

/** Halfway through a tunnel, a walker comes out on the far side. */
function walkerX({ x }: Walker): number {
  const width = MAZE_COLUMNS * CELL_SIZE;
  return LEFT + ((x + width + CELL_SIZE / 2) % width) - CELL_SIZE / 2;
}

/** Draws a match of either mode. */
export class MatchView {
  private painted?: { maze: Maze; walls: Art; glowing?: Art };

  constructor(
    private readonly match: Arcade | Duel,
    private readonly record: number,
  ) {}

  draw(screen: Screen, time: number): void {
    const { match } = this;
    const beat = beatAt(time);
    drawBanners(screen, time);
    this.drawWalls(screen);
    this.drawPellets(screen, beat);
    this.drawScores(screen);
    this.drawStatus(screen, time);
    if (match instanceof Arcade) drawArcadeExtras(screen, match);
    const ghostsAreGone =
      match.phase === 'cleared' || (match.phase === 'caught' && match.phaseSteps >= SHOCK_STEPS);
    if (!ghostsAreGone) this.drawGhosts(screen, beat);
    this.drawHero(screen);
  }

  private drawWalls(screen: Screen): void {
    const { match } = this;
    const { maze } = match;
    if (this.painted?.maze !== maze) {
      const colors = WALL_COLORS[match instanceof Arcade ? match.levelIndex : 0];
      this.painted = { maze, walls: paintWalls(maze, colors) };
    }
    screen.picture(this.painted.walls, AREA.x, AREA.y);
    if (match.phase !== 'cleared') return;
    // A band of light sweeps down. Flashing all the walls at once would not fit in a frame.
    this.painted.glowing ??= paintWalls(maze, GLOWING);
    const end = match.phaseSteps % (AREA.height + GLOW_ROWS + 7);
    const first = Math.max(0, end - GLOW_ROWS);
    const band = { ...AREA, y: AREA.y + first, height: Math.min(end, AREA.height) - first };
    screen.scroll(this.painted.glowing, band, 'y', first);
  }

  private drawPellets(screen: Screen, beat: number): void {
    const { pellets, maze } = this.match;
    for (const cell of pellets) {
      screen.block(AREA.x + columnOf(cell) * CELL_BLOCKS + 1, AREA.y + rowOf(cell) * CELL_BLOCKS + 1, PELLET);
    }
    for (const cell of maze.powerCells) {
      if (pellets.has(cell)) screen.sprite(power, xOf(cell), yOf(cell), { frame: beat >> 1 });
    }
  }

  private drawScores(screen: Screen): void {
    const { score } = this.match;
    screen.text(String(score).padStart(5, '0'), AREA.x, TOP_ROW, WHITE);
    const color = score > this.record ? YELLOW : GREY;
    screen.text(`HI ${Math.max(score, this.record)}`, AREA.x + AREA.width, TOP_ROW, color, NARROW_RIGHT);
  }

  private drawStatus(screen: Screen, time: number): void {
    const { match } = this;
    const middle = COLUMNS / 2;
    if (match.phase === 'ready') screen.text('READY!', middle, BOTTOM_ROW, YELLOW, CENTER);
    else if (match.phase === 'caught') screen.text('CAUGHT!', middle, BOTTOM_ROW, RED, CENTER);
    else if (match.phase === 'cleared') screen.text('CLEAR!', middle, BOTTOM_ROW, CYAN, CENTER);
    else if (match.pacman.travelled === 0)
      screen.text('TILT TO GO', middle, BOTTOM_ROW, YELLOW, NARROW_CENTER);
    else screen.text(inTurn(HINTS, time / 3), middle, BOTTOM_ROW, DIM, NARROW_CENTER);
  }

  private drawGhosts(screen: Screen, beat: number): void {
    const { match } = this;
    if (!(match instanceof Arcade)) {
      drawGhost(
        screen,
        GHOST_ART.chaser,
        walkerX(match.ghost),
        TOP + match.ghost.y,
        match.ghost.direction,
        beat,
      );
      return;
    }
    for (const ghost of match.ghosts) {
      const bob = ghost.state === 'waiting' ? ((beat >> 1) % 2) * 2 - 1 : 0;
      const [x, y] = [walkerX(ghost), TOP + ghost.y + bob];
      if (ghost.isEdible) drawEdibleGhost(screen, x, y, beat, match.powerSteps < FADING_STEPS);
      else if (ghost.state !== 'eaten')
        drawGhost(screen, GHOST_ART[ghost.character.name], x, y, ghost.direction, beat);
      else if (!match.gulp) drawEyes(screen, x, y, ghost.direction);
    }
  }

  private drawHero(screen: Screen): void {
    const { match } = this;
    const { pacman, phase, phaseSteps } = match;
    const [x, y] = [walkerX(pacman), TOP + pacman.y];
    if (match instanceof Arcade && match.gulp) {
      screen.label(match.gulp.points, x + SPRITE_SIZE / 2, y + 5, CYAN, POINTS_STYLE);
    } else if (phase === 'caught' && phaseSteps >= SHOCK_STEPS) {
      const frame = Math.floor((phaseSteps - SHOCK_STEPS) / STEPS_PER_CAUGHT_FRAME);
      if (frame < caught.frames.length) screen.sprite(caught, x, y, { frame });
    } else {
      drawPacman(screen, x, y, pacman.direction, pacman.travelled);
    }
  }
}

/** The spare lives, the level and the fruit. */
function drawArcadeExtras(screen: Screen, { lives, levelIndex, fruitSteps, maze }: Arcade): void {
  for (let n = 1; n < lives; n++) drawPacman(screen, n * CELL_SIZE - 8, ICON_Y, 'right', 0);
  screen.text(`L${levelIndex + 1}`, 71, BOTTOM_ROW, GREY, NARROW);
  if (fruitSteps > 0)
    screen.sprite(fruit, xOf(maze.pacmanStart), yOf(maze.pacmanStart), { frame: levelIndex });
}
