export { Digits } from './digits.js';
export { SEGMENT_FONT, toSegments } from './segments.js';
