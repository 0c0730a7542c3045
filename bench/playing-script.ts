/** Plays both starting games. KEY0 starts the TypeScript one and fires in the C one, which KEY1 starts. */
export function playingScript(seconds: number): string[] {
  return [
    '0.5s press KEY1',
    '1s hold KEY0',
    ...Array.from({ length: seconds - 1 }, (_, second) => `${second + 1}s tilt ${second % 2 ? 0.5 : -0.5} 0`),
  ];
}
