import { type Art, type Direction, rotation, type Screen } from 'colenda';
import { TANK_ART } from './sheet.js';
import type { Tank } from './tank.js';

/** Pixels driven for each frame of the tracks. */
const TRACK_PITCH = 5;
const SHIELD_WARNING_STEPS = 60;
const TURNS_A_STEP = 2;

export const blinks = (step: number, steps: number): boolean => Math.floor(step / steps) % 2 === 0;

interface Look {
  art: Art;
  frame: number;
  facing: Direction;
}

/**
 * The picture that each tank shows. A picture that is not in sprite memory takes a third of a frame's instructions,
 * and a tank whose picture came late would be garbled. So only a few tanks change on any step, and turns go first.
 */
export class Looks {
  private readonly looks = new WeakMap<Tank, Look>();
  private step = 0;

  update(tanks: readonly Tank[]): void {
    this.step++;
    let changed = 0;
    for (const tank of tanks) if (!this.looks.has(tank)) changed += this.refresh(tank);
    for (const tank of tanks) {
      if (tank.isPlayer && this.hasTurned(tank)) changed += this.refresh(tank);
    }
    for (let n = 0; n < tanks.length && changed < TURNS_A_STEP; n++) {
      const tank = tanks[(this.step + n) % tanks.length];
      if (this.hasTurned(tank)) changed += this.refresh(tank);
    }
    for (let n = 0; n < tanks.length && changed === 0; n++) {
      changed += this.refresh(tanks[(this.step + n) % tanks.length]);
    }
  }

  draw(screen: Screen, tank: Tank, x: number, y: number): void {
    const { art, frame, facing } = this.looks.get(tank) ?? this.lookOf(tank);
    screen.sprite(art, x, y, { frame, rotate: rotation('up', facing) });
  }

  private hasTurned(tank: Tank): boolean {
    return this.looks.get(tank)?.facing !== tank.facing;
  }

  /** Returns how many pictures changed: 1 or 0. */
  private refresh(tank: Tank): number {
    const old = this.looks.get(tank);
    const look = this.lookOf(tank);
    this.looks.set(tank, look);
    return Number(old?.art !== look.art || old.frame !== look.frame || old.facing !== look.facing);
  }

  private lookOf({ name, kind, armour, shield, isCarrier, mileage, facing }: Tank): Look {
    const { plain, lit } = TANK_ART[name][kind.armour - armour];
    const isLit = shield > SHIELD_WARNING_STEPS || ((shield > 0 || isCarrier) && blinks(this.step, 10));
    return { art: isLit ? lit : plain, frame: Math.floor(mileage / TRACK_PITCH) % 2, facing };
  }
}
