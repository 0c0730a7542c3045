import { COLUMNS, type Screen } from 'colenda';
import logo from './art/logo.png?picture';

/** In the same place on the intro and the menu, so that it need not be sent again. */
export function drawLogo(screen: Screen): void {
  screen.picture(logo, (COLUMNS - logo.width) >> 1, 2);
}
