import { defineGame } from 'colenda';
import { controls } from './controls.js';
import { introScene } from './intro.js';

export default defineGame({ title: 'Pac-Man', controls, scene: introScene });
