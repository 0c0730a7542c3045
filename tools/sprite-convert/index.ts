export type { Art } from '../../src/engine/art.js';
