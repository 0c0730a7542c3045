export type { Clock } from './clock.js';
export { ColendaError } from './errors.js';
export type { Registers } from './registers.js';
