export type { Art } from './art.js';
