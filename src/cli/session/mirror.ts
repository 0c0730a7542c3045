import { type Board, openBoard } from '../../board/board.js';
import type { InputState } from '../../board/input-state.js';
import { FRAME_MS } from '../../drivers/colenda/geometry.js';
import type { GamepadState } from '../../drivers/evdev/state.js';
import type { Target } from './target.js';

const stronger = <T extends { readonly x: number; readonly y: number }>(a: T, b: T): T =>
  Math.hypot(b.x, b.y) > Math.hypot(a.x, a.y) ? b : a;

/** The browser's gamepads come after the board's own. */
export function mergeInput(real: InputState, remote: InputState): InputState {
  const gamepads: GamepadState[] = [...real.gamepads, ...remote.gamepads];
  return {
    buttons: real.buttons | remote.buttons,
    padButtons: real.padButtons,
    tilt: stronger(real.tilt, remote.tilt),
    keys: [...new Set([...real.keys, ...remote.keys])],
    mouse: {
      dx: real.mouse.dx + remote.mouse.dx,
      dy: real.mouse.dy + remote.mouse.dy,
      wheel: real.mouse.wheel + remote.mouse.wheel,
    },
    gamepads,
  };
}

/** A real board that also takes its input from the emulator behind a viewer, and shows its digits there. */
export async function withRemoteControls(
  real: Board,
  { hardware, emulator }: Required<Target>,
): Promise<Board> {
  const remote = await openBoard(hardware);
  return {
    gpu: real.gpu,
    clock: real.clock,
    tiltSensor: real.tiltSensor,
    async readInput() {
      emulator.clock.advance(FRAME_MS);
      return mergeInput(await real.readInput(), await remote.readInput());
    },
    showDigits(text) {
      real.showDigits(text);
      remote.showDigits(text);
    },
    showPanel: (preset) => real.showPanel(preset),
    close: (options) => real.close(options),
  };
}
