// Sizes are in pixels, and speeds in pixels a step.

export interface MissileKind {
  readonly size: number;
  readonly speed: number;
  /** Layers of brick that it takes off a wall. */
  readonly depth: number;
  readonly breaksSteel?: boolean;
}

const missiles = {
  shell: { size: 7, speed: 5, depth: 1 },
  rocket: { size: 9, speed: 7, depth: 1 },
  piercer: { size: 11, speed: 7, depth: 2, breaksSteel: true },
  slug: { size: 7, speed: 3, depth: 1 },
  dart: { size: 9, speed: 4.5, depth: 1 },
  bomb: { size: 11, speed: 2.5, depth: 2 },
};

export type MissileName = keyof typeof missiles;
export const MISSILES: Readonly<Record<MissileName, MissileKind>> = missiles;

/** A player's missile, by the stars that the tank has picked up. */
export const GUNS: readonly MissileName[] = ['shell', 'rocket', 'piercer'];

export interface TankKind {
  readonly size: number;
  readonly speed: number;
  /** Hits that it takes to destroy. */
  readonly armour: number;
  readonly missile: MissileName;
  readonly points: number;
}

/** Weakest first. */
export const ENEMIES = ['grunt', 'scout', 'hunter', 'heavy'] as const;
export const PLAYERS = ['player1', 'player2'] as const;

export type EnemyName = (typeof ENEMIES)[number];
export type PlayerName = (typeof PLAYERS)[number];
export type TankName = EnemyName | PlayerName;

const PLAYER: TankKind = { size: 19, speed: 1.5, armour: 1, missile: 'shell', points: 0 };

export const TANKS: Readonly<Record<TankName, TankKind>> = {
  player1: PLAYER,
  player2: PLAYER,
  grunt: { size: 19, speed: 0.75, armour: 1, missile: 'slug', points: 100 },
  scout: { size: 15, speed: 1.75, armour: 1, missile: 'slug', points: 200 },
  hunter: { size: 17, speed: 1, armour: 1, missile: 'dart', points: 300 },
  heavy: { size: 19, speed: 0.5, armour: 3, missile: 'bomb', points: 400 },
};

export const POWER_UPS = ['star', 'shield', 'clock', 'grenade', 'shovel', 'heart'] as const;
export type PowerUpName = (typeof POWER_UPS)[number];
