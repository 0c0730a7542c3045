import { defineGame } from 'colenda';
import { mapRules } from './catalogue.js';
import { controls } from './controls.js';
import { menuScene } from './menu-scene.js';

export default defineGame({
  title: 'Tanks',
  description: 'Defend the base from waves of tanks, alone or with a friend, on stages of your own too',
  controls,
  mapRules,
  scene: menuScene,
});
