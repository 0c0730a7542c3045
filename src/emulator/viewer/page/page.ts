import { NO_GAME } from '../protocol.js';
import { Snapshot } from '../snapshot.js';
import { BoardPanel } from './board-panel.js';
import { watchGamepads } from './gamepads.js';
import { Holder } from './holder.js';
import { Inspector } from './inspector/inspector.js';
import { watchKeyboard } from './keyboard.js';
import { openLink } from './link.js';
import { watchMouse } from './mouse.js';
import { Screen } from './screen.js';
import { Sound } from './sound.js';
import { showGame, showRunning, showStopped } from './status.js';

let snapshot = new Snapshot();
let game = NO_GAME;
let stopReason = 'There is no connection to it.';
let pictureIsStale = false;
let drawRequested = false;

const send = openLink({
  opened() {
    snapshot = new Snapshot();
    stopReason = 'The connection to it was lost.';
    pictureIsStale = true;
    holder.repeat();
    inspector.follow(snapshot);
    requestDraw();
  },
  message(message) {
    if (message.type === 'tones') sound.play(message.tones);
    else if (message.type === 'stopped') stopReason = message.reason;
    else {
      game = message.game;
      inspector.setState(message);
      showGame(message.game);
      showRunning(message.paused, message.error);
    }
  },
  frame(words) {
    if (snapshot.apply(words)) {
      pictureIsStale = true;
      inspector.noteChange(words);
    }
    requestDraw();
  },
  closed() {
    sound.silence();
    inspector.setState(undefined);
    showStopped(stopReason);
  },
});

const holder = new Holder(send);
const screen = new Screen();
const panel = new BoardPanel(holder);
const inspector = new Inspector(screen, send);
const sound = new Sound();
watchKeyboard(holder, () => game);
watchMouse(screen, holder, send);
watchGamepads(holder);

function requestDraw(): void {
  if (!drawRequested) requestAnimationFrame(draw);
  drawRequested = true;
}

/** However many frames arrived since the display's last one, only the newest is drawn. */
function draw(): void {
  if (pictureIsStale) screen.draw(snapshot.memory);
  pictureIsStale = drawRequested = false;
  panel.show(snapshot.panel);
  inspector.show();
}
