import { type Tone, tone, tune } from 'colenda';
import type { Happening } from './run.js';

const slide = (from: number, to: number, count: number, ms: number): Tone[] =>
  Array.from({ length: count }, (_, n) => tone(Math.round(from * (to / from) ** (n / (count - 1))), ms));

export const SOUNDS: Readonly<Record<Happening, readonly Tone[]>> = {
  jump: slide(330, 660, 4, 16),
  coin: tune('B5 E6:2', 30),
  stomp: [...slide(300, 150, 3, 20), ...slide(500, 1000, 3, 20)],
  hurt: tune('E3 Bb2 E3 Bb2:2', 40),
  fell: slide(880, 110, 14, 40),
  burnt: tune('A2 D2 G2 C2 F2 B1 E2 A1:4', 60),
};

export const FANFARE = tune('D5 D5 A5:2 G5 A5 D6:3', 70);
export const RECORD = tune('D5 F#5 A5 D6:2 A5 D6:4', 90);
