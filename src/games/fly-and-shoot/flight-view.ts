import {
  type Art,
  type ArtOptions,
  BLOCK_SIZE,
  COLUMNS,
  cut,
  inTurn,
  MIDDLE_COLUMN,
  NARROW_CENTER,
  recolor,
  rgb,
  type Screen,
  SPRITE_SIZE,
} from 'colenda';
import ammo from './art/ammo.png?picture';
import bigBlastSheet from './art/big-blast.png?picture';
import blast from './art/blast.png';
import bomb from './art/bomb.png';
import flame from './art/flame.png';
import largeMine from './art/large-mine.png?picture';
import missile from './art/missile.png';
import planeSheet from './art/plane.png?picture';
import points from './art/points.png';
import smallMine from './art/small-mine.png';
import type { Body, Flight, ObstacleKind } from './flight.js';
import { GOLD, INK, MUTED, UNLIT, WHITE } from './look.js';
import { FIELD, Scenery } from './scenery.js';

const plane = cut(planeSheet, { x: 0, y: 0, width: 60, height: 20 }, 3);
const spentAmmo = recolor(
  ammo,
  [WHITE, rgb(7, 1, 1)].map((color) => [color, UNLIT]),
);
const bigBlast = cut(bigBlastSheet, { x: 0, y: 0, width: 40, height: 40 }, 2);

export const OBSTACLE_ART: Readonly<Record<ObstacleKind['name'], Art>> = {
  bomb,
  'small mine': smallMine,
  'large mine': largeMine,
};

const SPRITES = [plane, flame, missile, ...Object.values(OBSTACLE_ART), blast, bigBlast, points];
const TOP = FIELD.y * BLOCK_SIZE;
const BLINK = { frameMs: 200 };
const HINTS = ['KEY3 UP  KEY0 FIRE', 'KEY1 OR P: PAUSE'];
const HINT_MS = 2000;
const SPARKS = 14;
const SPARK_COLORS = [WHITE, GOLD, rgb(7, 3, 0), rgb(5, 1, 0)];
const SPARK_MS = 1200;

function drawCentred(screen: Screen, art: Art, { x, y, width, height }: Body, options?: ArtOptions): void {
  screen.sprite(art, x + (width - art.width) / 2, TOP + y + (height - art.height) / 2, options);
}

export class FlightView {
  private readonly scenery: Scenery;
  private crashTime = 0;

  constructor(
    private readonly flight: Flight,
    private readonly record: number,
  ) {
    this.scenery = new Scenery(flight.tunnel, flight.settings.mode);
  }

  showCrash(time: number): void {
    this.crashTime = time;
  }

  draw(screen: Screen, time: number): void {
    const { flight } = this;
    this.scenery.draw(screen);
    for (const obstacle of flight.obstacles)
      drawCentred(screen, OBSTACLE_ART[obstacle.kind.name], obstacle, BLINK);
    for (const explosion of flight.explosions) {
      drawCentred(screen, explosion.kind.isLarge ? bigBlast : blast, explosion, explosion);
    }
    for (const body of flight.missiles) drawCentred(screen, missile, body);
    if (flight.state === 'flying') this.drawPlane(screen);
    else if (flight.state === 'exploding') this.drawCrash(screen, time - this.crashTime);
    for (const { x, y, width, kind } of flight.explosions) {
      if (screen.spritesLeft === 0) break;
      screen.sprite(points, x + (width - SPRITE_SIZE) / 2, TOP + y - 29, { frame: kind.points });
    }
    this.drawStatus(screen, time);
    for (const art of SPRITES) screen.preload(art);
  }

  private drawPlane(screen: Screen): void {
    const { plane: body, heading } = this.flight;
    const pitch = heading === 'up' ? 1 : heading === 'down' ? -1 : 0;
    const left = body.x + (body.width - plane.width) / 2;
    screen.sprite(flame, left - SPRITE_SIZE, TOP + body.y - 6 + pitch, {
      frameMs: heading === 'up' ? 34 : 84,
    });
    drawCentred(screen, plane, body, { frame: pitch });
  }

  private drawCrash(screen: Screen, ms: number): void {
    const { x, y, width } = this.flight.plane;
    drawCentred(screen, bigBlast, this.flight.plane, { time: ms, frameMs: 150 });
    if (ms >= SPARK_MS) return;
    const age = ms / SPARK_MS;
    for (let n = 0; n < SPARKS; n++) {
      const reach = (9 + 3 * (n % 3)) * Math.sqrt(age);
      const angle = (2 * Math.PI * n) / SPARKS;
      const column = (x + width / 2) / BLOCK_SIZE + reach * Math.cos(angle);
      const row = (TOP + y) / BLOCK_SIZE + reach * Math.sin(angle) + 6 * age * age;
      screen.block(column, row, SPARK_COLORS[Math.floor(age * SPARK_COLORS.length)]);
    }
  }

  private drawStatus(screen: Screen, time: number): void {
    const { score, missiles, settings, state } = this.flight;
    screen.rect(0, 0, COLUMNS, FIELD.y, INK);
    if (time < HINTS.length * HINT_MS && state === 'flying') {
      screen.text(inTurn(HINTS, time, HINT_MS), MIDDLE_COLUMN, 1, WHITE, NARROW_CENTER);
      return;
    }
    screen.text(score, 2, 1, score > this.record ? GOLD : WHITE);
    screen.text(`★${Math.max(score, this.record)}`, MIDDLE_COLUMN, 1, MUTED, NARROW_CENTER);
    for (let n = 0; n < settings.missiles; n++) {
      const column = COLUMNS - 5 - 4 * n;
      if (n < settings.missiles - missiles.length) screen.picture(ammo, column, 1);
      else screen.picture(spentAmmo, column, 1);
    }
  }
}
