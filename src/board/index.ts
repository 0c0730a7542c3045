// `colenda/drivers`: every driver, and the safe way to reach a real board with them.
export * from '../drivers/index.js';
export { type Board, type BoardOptions, openBoard } from './board.js';
export * from './de1-soc/index.js';
export type { Hardware } from './hardware.js';
export type { InputState } from './input-state.js';
export { loadTiltSettings } from './tilt-settings.js';
