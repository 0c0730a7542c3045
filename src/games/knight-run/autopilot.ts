import { overlaps } from 'colenda';
import type { Intent, Knight } from './knight.js';
import { isRunning, LEAPS, type Leap, tryLeap } from './leaps.js';
import type { Run } from './run.js';

/** Steps of running on that must be safe, or it looks for a leap. */
const LOOK_AHEAD = 9;
/** Steps of floor to have ahead after landing, to get ready for the next leap. */
const LANDING_ROOM = 5;
/** Against a pixel of progress. Touching counts on every step. */
const WORTH = { hurt: -300, cramped: -150, coin: 6 };

const RUN_ON: Intent = { run: 1, jump: false };

/** Plays through the ordinary controls, by trying each leap on a double of the knight. */
export class Autopilot {
  private leap?: Leap;
  private step = 0;

  constructor(private readonly run: Run) {}

  next(): Intent {
    const { knight } = this.run;
    // The button must be up for a step before the next jump.
    if (this.leap && knight.onGround && (this.leap.holdJump > 0 || this.step >= LOOK_AHEAD)) {
      this.leap = undefined;
      return RUN_ON;
    }
    if (!this.leap && knight.onGround && this.isTroubleAhead()) {
      this.leap = this.bestLeap();
      this.step = 0;
    }
    if (!this.leap) return RUN_ON;
    const step = this.step++;
    return { run: Number(isRunning(this.leap, step)), jump: step < this.leap.holdJump };
  }

  /** An edge is left until the last moment. Walls and enemies need an earlier start. */
  private isTroubleAhead(): boolean {
    const double = this.run.knight.double();
    for (let step = 0; step < LOOK_AHEAD; step++) {
      double.step(1, false);
      if (!double.onGround) return step < 2;
      if (double.vx === 0 || this.worthOfTouching(double) < 0) return true;
    }
    return false;
  }

  private worthOfTouching(double: Knight): number {
    let worth = 0;
    for (const thing of this.run.nearby) {
      if (thing.role === 'ornament' || !overlaps(double, thing)) continue;
      if (thing.role !== 'prize') return WORTH.hurt;
      worth += WORTH.coin;
    }
    return worth;
  }

  private bestLeap(): Leap | undefined {
    let best: Leap | undefined;
    let bestWorth = -Infinity;
    for (const leap of LEAPS) {
      const double = this.run.knight.double();
      let worth = 0;
      if (!tryLeap(double, leap, 1, () => (worth += this.worthOfTouching(double)))) continue;
      worth += double.x;
      for (let step = 0; step < LANDING_ROOM; step++) double.step(1, false);
      if (!double.onGround) worth += WORTH.cramped;
      if (worth > bestWorth) [best, bestWorth] = [leap, worth];
    }
    return best;
  }
}
