import { type Art, BLOCK_SIZE, type Screen, SPRITE_SIZE } from 'colenda';
import {
  beatAt,
  drawPose,
  ediblePose,
  eyesPose,
  GHOST_ART,
  ghostPose,
  likenessOf,
  type Pose,
  pacmanPose,
} from './actors.js';
import { Arcade } from './arcade.js';
import fruit from './art/fruit.png';
import caught from './art/pacman-caught.png';
import power from './art/power.png';
import { drawBanners } from './banners.js';
import type { Duel } from './duel.js';
import { drawHud } from './hud.js';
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
import { CYAN, PELLET } from './palette.js';
import type { Walker } from './walker.js';
import { GLOWING, paintWalls, WALL_COLORS } from './walls.js';

const BLOCKS = { x: 10, y: 7, width: MAZE_COLUMNS * CELL_BLOCKS, height: MAZE_ROWS * CELL_BLOCKS };
const PIXELS = {
  x: BLOCKS.x * BLOCK_SIZE,
  y: BLOCKS.y * BLOCK_SIZE,
  width: BLOCKS.width * BLOCK_SIZE,
  height: BLOCKS.height * BLOCK_SIZE,
};
const LEFT = PIXELS.x + (CELL_SIZE - SPRITE_SIZE) / 2;
const TOP = PIXELS.y + (CELL_SIZE - SPRITE_SIZE) / 2;
const POINTS_STYLE = { font: 'narrow', align: 'center', scale: 2 } as const;

/** After a catch, everyone stands still for this long before Pac-Man folds up. */
const SHOCK_STEPS = 30;
const STEPS_PER_CAUGHT_FRAME = 7;
const FADING_STEPS = 110;
const GLOW_ROWS = 8;
const GLOW_STEPS = 60;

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
    drawHud(screen, match, this.record);
    this.drawWalls(screen);
    this.drawFood(screen, beat);
    if (match.phase === 'caught' && match.phaseSteps >= SHOCK_STEPS) {
      const frame = Math.floor((match.phaseSteps - SHOCK_STEPS) / STEPS_PER_CAUGHT_FRAME);
      if (frame < caught.frames.length) drawWalker(screen, match.pacman, { art: caught, frame });
      return;
    }
    if (match.phase !== 'cleared') this.drawGhosts(screen, beat);
    this.drawPacman(screen);
  }

  private drawWalls(screen: Screen): void {
    const { match } = this;
    const { maze } = match;
    if (this.painted?.maze !== maze) {
      const colors = WALL_COLORS[match instanceof Arcade ? match.levelIndex : 0];
      this.painted = { maze, walls: paintWalls(maze, colors) };
    }
    screen.picture(this.painted.walls, BLOCKS.x, BLOCKS.y);
    if (match.phase !== 'cleared') return;
    // A band of light sweeps down. Flashing all the walls at once would not fit in a frame.
    this.painted.glowing ??= paintWalls(maze, GLOWING);
    const end = match.phaseSteps % GLOW_STEPS;
    const first = Math.max(0, end - GLOW_ROWS);
    const band = { ...BLOCKS, y: BLOCKS.y + first, height: Math.min(end, BLOCKS.height) - first };
    screen.scroll(this.painted.glowing, band, 'y', first);
  }

  private drawFood(screen: Screen, beat: number): void {
    const { match } = this;
    const { pellets, maze } = match;
    for (const cell of pellets) {
      screen.block(
        BLOCKS.x + columnOf(cell) * CELL_BLOCKS + 1,
        BLOCKS.y + rowOf(cell) * CELL_BLOCKS + 1,
        PELLET,
      );
    }
    for (const cell of maze.powerCells) if (pellets.has(cell)) drawOnCell(screen, cell, power, beat >> 1);
    if (match instanceof Arcade && match.fruitSteps > 0)
      drawOnCell(screen, maze.pacmanStart, fruit, match.levelIndex);
  }

  /** The harmless go first, so that they can never hide one that is dangerous. */
  private drawGhosts(screen: Screen, beat: number): void {
    const { match } = this;
    if (!(match instanceof Arcade)) {
      drawWalker(screen, match.ghost, ghostPose(GHOST_ART.chaser, match.ghost.direction, beat));
      return;
    }
    for (const ghost of match.ghosts) {
      if (ghost.isEdible) drawWalker(screen, ghost, ediblePose(beat, match.powerSteps < FADING_STEPS));
      else if (ghost.state === 'eaten' && !match.gulp) drawWalker(screen, ghost, eyesPose(ghost.direction));
    }
    for (const ghost of match.ghosts) {
      const art = GHOST_ART[ghost.character.name];
      // They all recover on the same frame, which has no room for four new pictures.
      if (ghost.isEdible || ghost.state === 'eaten') screen.preload(likenessOf(art));
      else drawWalker(screen, ghost, ghostPose(art, ghost.direction, beat));
    }
  }

  private drawPacman(screen: Screen): void {
    const { match } = this;
    const { pacman } = match;
    if (match instanceof Arcade && match.gulp) {
      screen.label(
        match.gulp.points,
        LEFT + pacman.x + SPRITE_SIZE / 2,
        TOP + pacman.y + 5,
        CYAN,
        POINTS_STYLE,
      );
    } else {
      drawWalker(screen, pacman, pacmanPose(pacman.direction, pacman.progress));
    }
  }
}

function drawOnCell(screen: Screen, cell: Cell, art: Art, frame: number): void {
  screen.sprite(art, LEFT + columnOf(cell) * CELL_SIZE, TOP + rowOf(cell) * CELL_SIZE, { frame });
}

/** In a tunnel it slides out of one side of the maze as it slides into the other. */
function drawWalker(screen: Screen, { x, y }: Walker, pose: Pose): void {
  if (x >= 0 && x <= PIXELS.width - CELL_SIZE) {
    drawPose(screen, pose, LEFT + x, TOP + y);
    return;
  }
  const options = { ...pose, clip: PIXELS };
  screen.sprite(pose.art, LEFT + x, TOP + y, options);
  screen.sprite(pose.art, LEFT + x - Math.sign(x) * PIXELS.width, TOP + y, options);
}
