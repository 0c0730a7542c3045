import { defineGame } from 'colenda';
import { controls } from './controls.js';
import { startUpScene } from './menu-scenes.js';

export default defineGame({
  title: 'Fly and Shoot',
  description: 'Fly a plane down an endless tunnel, and shoot the mines',
  controls,
  scene: startUpScene,
});
