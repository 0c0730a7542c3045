export { checkDe1Soc, type De1SocOptions, type StartupCheck } from './checks.js';
export { isDe1Soc } from './detect.js';
export { loadFpga } from './load-fpga.js';
export { openDe1Soc } from './open.js';
