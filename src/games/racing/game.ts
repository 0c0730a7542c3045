import { defineGame } from 'colenda';
import { controls } from './controls.js';
import { menuScene } from './menu-scene.js';

export default defineGame({
  title: 'Racing',
  description: 'Two cars dodge falling rocks: race a friend or the computer',
  controls,
  scene: menuScene,
});
