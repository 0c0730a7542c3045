export { type I2cBus, I2cError, type I2cFailure } from './bus.js';
export { type I2cHardware, I2cMaster } from './master.js';
export { I2cPins } from './pins.js';
