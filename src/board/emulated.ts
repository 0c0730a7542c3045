import type { Emulator } from '../emulator/emulator.js';
import type { Hardware } from './hardware.js';

export function emulatedHardware({ clock, profile, regions, usb }: Emulator): Hardware {
  return { clock, profile, ...regions, evdev: usb, close: () => {} };
}
