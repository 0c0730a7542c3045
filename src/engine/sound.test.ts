import { expect, it } from 'vitest';
import { glide, Sound, tone, tune } from './sound.js';

function listen() {
  const heard = [];
  return { heard, sound: new Sound({ play: (tones) => heard.push(tones[0].hz) }) };
}

it('plays one sound at a time, in order', () => {
  const { heard, sound } = listen();
  sound.play(tone(100, 50));
  sound.play(tone(200, 50));
  sound.advance(49);
  expect(heard).toEqual([100]);
  sound.advance(1);
  expect(heard).toEqual([100, 200]);
});

it('lets an urgent sound drop those that wait, but not cut off the one that plays', () => {
  const { heard, sound } = listen();
  sound.play(tone(100, 50));
  sound.play(tone(200, 50));
  sound.play(tone(300, 50), { urgent: true });
  sound.play(tone(400, 50), { ifQuiet: true });
  expect(heard).toEqual([100]);
  for (let n = 0; n < 4; n++) sound.advance(50);
  expect(heard).toEqual([100, 300]);
});

it('keeps at most eight waiting, and is silent when muted', () => {
  const { heard, sound } = listen();
  for (let n = 0; n < 100; n++) sound.play(tone(100, 10));
  for (let n = 0; n < 100; n++) sound.advance(10);
  sound.muted = true;
  sound.play(tone(100, 10));
  expect(heard).toHaveLength(9);
});

it('glides by equal musical steps', () => {
  expect(glide(800, 100, 4, 20)).toEqual([800, 400, 200, 100].map((hz) => tone(hz, 20)));
  expect(glide(800, 100, 1, 20)).toEqual([tone(800, 20)]);
});

it('reads note names', () => {
  expect(tune('A4 E5:2 - Bb3:.5', 100)).toEqual([
    tone(440, 100),
    tone(659, 200),
    tone(0, 100),
    tone(233, 50),
  ]);
  expect(() => tune('H2', 100)).toThrow('"H2" is not a note');
});
