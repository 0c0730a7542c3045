import { button, type Context, type Scene, stick } from 'colenda';

export const controls = {
  run: stick('Run', 'tilt', 'arrows', { left: 'KeyA', right: 'KeyD' }, 'gamepad'),
  jump: button('Jump', 'KEY0', 'KeyW', 'Space', 'KeyK', 'MouseLeft', 'gamepad.south'),
  pause: button('Pause', 'KEY1', 'KeyP', 'gamepad.start'),
  restart: button('Restart, when paused', 'KEY2', 'KeyR', 'gamepad.north'),
  menu: button('Menu', 'KEY3', 'Escape', 'gamepad.select'),
  choose: button('Choose', 'KEY0', 'Enter', 'Space', 'KeyK', 'MouseLeft', 'gamepad.south'),
  next: button('Next choice', 'KEY3', 'KeyS', 'KeyW'),
};

export type Game = Context<typeof controls>;
export type GameScene = Scene<typeof controls>;
