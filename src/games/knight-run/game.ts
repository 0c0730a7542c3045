import { defineGame } from 'colenda';
import { mapRules } from './catalogue.js';
import { controls } from './controls.js';
import { menuScene } from './scenes.js';

export default defineGame({
  title: 'Knight-Run',
  description: 'Leap from pillar to pillar ahead of an explosion, through sections of your own too',
  controls,
  mapRules,
  scene: menuScene,
});
