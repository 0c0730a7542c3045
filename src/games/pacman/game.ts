import { defineGame } from 'colenda';
import { controls } from './controls.js';
import { introScene } from './intro.js';

export default defineGame({
  title: 'Pac-Man',
  description: 'Eat every pellet: alone against four ghosts, or tilt against mouse',
  controls,
  scene: introScene,
});
