import type { EnemyName } from './kinds.js';

/** In steps. */
const BETWEEN = { enemies: 30, waves: 90 };
const STRAGGLERS = 2;
const CARRIER_EVERY = 4;

export interface Recruit {
  readonly name: EnemyName;
  readonly isCarrier: boolean;
}

/** Sends a stage's enemies in one by one. A wave begins once only stragglers are left of the last. */
export class Waves {
  /** Counting from 0. */
  wave = 0;
  /** Enemies that have been sent in. */
  sent = 0;
  readonly total: number;
  private sentOfWave = 0;
  private wait = 0;

  constructor(
    private readonly waves: readonly (readonly EnemyName[])[],
    private readonly mostAtOnce: number,
  ) {
    this.total = waves.flat().length;
  }

  /** The next wave has been called, and is not here yet. */
  get isGathering(): boolean {
    return this.wave > 0 && this.sentOfWave === 0;
  }

  /** One step, with that many enemies on the field. Returns the one that now sets out, if any. */
  step(present: number): Recruit | undefined {
    const name = this.waves[this.wave][this.sentOfWave];
    if (!name && present <= STRAGGLERS && this.sent < this.total) {
      this.wave++;
      this.sentOfWave = 0;
      this.wait = BETWEEN.waves;
    }
    if (!name || present >= this.mostAtOnce || --this.wait > 0) return undefined;
    this.wait = BETWEEN.enemies;
    this.sentOfWave++;
    return { name, isCarrier: ++this.sent % CARRIER_EVERY === 0 };
  }
}
