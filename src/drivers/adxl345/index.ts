export { Adxl345, type Adxl345Events } from './adxl345.js';
export { ADXL345_ADDRESS, COUNTS_PER_G } from './registers.js';
export type { Adxl345Settings, Axis, Vector } from './settings.js';
export { Tilt, type TiltSettings, type TiltState } from './tilt.js';
