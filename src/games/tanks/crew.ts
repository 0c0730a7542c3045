import { DIRECTIONS, type Direction, distance, OPPOSITE, type Random } from 'colenda';
import { Ground, OPEN_COST, TILE } from './field.js';
import type { EnemyName } from './kinds.js';
import { Route } from './route.js';
import { firstObstacle, hasClearShot } from './sight.js';
import { axisOf, type Order, type Surroundings, type Tank } from './tank.js';

interface Temper {
  /** The odds, at each tile, that it takes the best way to its goal and does not wander. */
  readonly resolve: number;
  /** Steps for which it hunts the players before it makes for the base. */
  readonly huntsFor: number;
}

const TEMPERS: Readonly<Record<EnemyName, Temper>> = {
  grunt: { resolve: 0.5, huntsFor: 1200 },
  scout: { resolve: 0.35, huntsFor: 900 },
  hunter: { resolve: 0.9, huntsFor: 2400 },
  heavy: { resolve: 0.9, huntsFor: 0 },
};

const SIGHT = 9 * TILE;
/** Steps between having a target and firing, which is the player's chance to shoot first. */
const AIM_STEPS = 30;
const STRAY_SHOT_ODDS = 1 / 150;
/** Steps for which it pushes against something before it tries another way. Bricks give way, so they get longer. */
const PATIENCE = { wall: 150, other: 20 };

/** Drives one enemy: it chooses a way in the middle of each tile, and fires at what it sees. */
export class Crew {
  private readonly temper: Temper;
  private readonly route: Route;
  private heading: Direction;
  private decidedAt = -1;
  private age = 0;
  private aiming = 0;
  private stuck = 0;
  private mileage = -1;

  constructor(
    private readonly tank: Tank,
    private readonly around: Surroundings,
    private readonly random: Random,
  ) {
    this.temper = TEMPERS[tank.name as EnemyName];
    this.route = new Route(around.field);
    this.heading = tank.facing;
  }

  next(): Order {
    const { tank, random } = this;
    const { field, tanks } = this.around;
    this.age++;
    this.stuck = tank.mileage === this.mileage ? this.stuck + 1 : 0;
    this.mileage = tank.mileage;
    const tile = tank.tileOn(field);
    const atWall =
      this.stuck > 0 && field.costs[field.beside(tile, this.heading)] + field.costs[tile] > 2 * OPEN_COST;
    const offCentre = Math.abs((tank.middle(axisOf(this.heading)) % TILE) - TILE / 2);
    if (this.stuck > (atWall ? PATIENCE.wall : PATIENCE.other)) {
      this.heading = random.pick(DIRECTIONS.filter((direction) => direction !== this.heading));
      this.stuck = 0;
    } else if (tile !== this.decidedAt && offCentre <= tank.kind.speed) {
      this.heading = this.choose(tile);
      this.decidedAt = tile;
    }

    const seesPlayer = tanks.some(
      (other) => other.isPlayer && hasClearShot(field, tank, this.heading, other, SIGHT),
    );
    const seesBase = firstObstacle(field, tank, this.heading, SIGHT) === Ground.base;
    this.aiming = seesPlayer || atWall || seesBase ? this.aiming + 1 : 0;
    const fire = this.aiming > AIM_STEPS || random.chance(STRAY_SHOT_ODDS);
    return { direction: this.heading, fire };
  }

  private choose(tile: number): Direction {
    const { random, heading } = this;
    const { field } = this.around;
    const best =
      random.chance(this.temper.resolve) && this.route.to(this.goals()).directionFrom(tile, heading);
    if (best) return best;
    const ways = DIRECTIONS.filter((way) => field.costs[field.beside(tile, way)] === OPEN_COST);
    if (ways.includes(heading) && random.chance(0.75)) return heading;
    const onward = ways.filter((way) => way !== OPPOSITE[heading]);
    return onward.length > 0 ? random.pick(onward) : OPPOSITE[heading];
  }

  private goals(): readonly number[] {
    const { field, tanks } = this.around;
    const [prey] = tanks
      .filter(({ isPlayer }) => isPlayer)
      .sort((a, b) => distance(a, this.tank) - distance(b, this.tank));
    return prey && this.age < this.temper.huntsFor ? [prey.tileOn(field)] : field.baseTiles;
  }
}
