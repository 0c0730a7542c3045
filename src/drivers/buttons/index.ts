export { BUTTON_NAMES, type ButtonName, Buttons, type ButtonsOptions } from './buttons.js';
