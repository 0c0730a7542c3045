// The most calls that a game can usefully make in a frame, from two lines in turn.
import { COLUMNS, defineGame, ROWS, rgb } from 'colenda';

const [RED, GREEN] = [rgb(7, 0, 0), rgb(0, 7, 0)];

export default defineGame({
  draw(_, screen) {
    for (let row = 0; row < ROWS; row++) {
      for (let column = 0; column < COLUMNS; column++) {
        if ((row + column) % 2) screen.block(column, row, RED);
        else screen.block(column, row, GREEN);
      }
    }
  },
});
