import { glide, type Tone, tone, tune } from 'colenda';
import type { PacmanContext } from './controls.js';
import type { Match, MatchEvent } from './match.js';

export const INTRO_TUNE = tune('C4 G4 C5 E5 G5:2 E5 G5:3', 80);
export const WIN_TUNE = tune('G4 C5 E5 G5:2 E5 G5:2 A5 B5 C6:4', 110);
export const LOSE_TUNE = tune('E4:2 Eb4:2 D4:2 C#4 D4 C#4 D4 C#4:3', 120);

const CHOMPS = [glide(480, 240, 4, 20), glide(240, 480, 4, 20)];

const EVENT_SOUNDS: Partial<Record<MatchEvent, readonly Tone[]>> = {
  ready: tune('A4 C5 E5 A5:2 E5 G4 B4 D5 G5:2 D5 E5 G#5 B5:2', 110),
  caught: [tone(0, 400), ...glide(900, 150, 18, 50), tone(0, 60), ...glide(150, 700, 5, 20)],
  cleared: tune('C5 E5 G5 C6 - D5 F#5 A5 D6 - E5 G#5 B5 E6:3', 80),
  power: [...glide(200, 800, 6, 22), ...glide(300, 1200, 6, 22)],
  ghostEaten: glide(200, 1800, 14, 25),
  fruitShown: tune('E6 B6', 50),
  fruitEaten: tune('G5 D6 B5 G6:2', 60),
  extraLife: tune('C6 - C6 - C6 G6:3', 60),
};

export function playEvents({ sound }: PacmanContext, { events, pellets }: Match): void {
  for (const event of events) {
    const tones = EVENT_SOUNDS[event];
    if (tones) sound.play(tones, { urgent: event === 'ready' || event === 'caught' });
  }
  if (events.includes('pellet')) sound.play(CHOMPS[pellets.size % 2], { ifQuiet: true });
}
