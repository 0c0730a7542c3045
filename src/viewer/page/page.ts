import { NO_GAME } from '../protocol.js';
import { frameOf, Snapshot } from '../snapshot.js';
import { BoardPanel } from './board-panel.js';
import { FrameQueue } from './frame-queue.js';
import { watchGamepads } from './gamepads.js';
import { HeldControls } from './held-controls.js';
import { Inspector } from './inspector/inspector.js';
import { watchKeyboard } from './keyboard.js';
import { Legend } from './legend.js';
import type { Connect } from './link.js';
import { watchMouse } from './mouse.js';
import { ScreenCanvas } from './screen.js';
import { TonePlayer } from './sound.js';
import { offerToUncover, showGame, showRunning, showStopped } from './status.js';
import { type LoadTerminal, TerminalPanel } from './terminal-panel.js';

/** Makes the page show a board and control it. The result takes input from any further source, such as touch keys. */
export function startPage(connect: Connect, loadTerminal?: LoadTerminal): HeldControls {
  let snapshot = new Snapshot();
  let game = NO_GAME;
  let stopReason = 'There is no connection to it.';
  let pictureIsStale = false;
  const frames = new FrameQueue(apply, draw);

  const send = connect({
    opened() {
      snapshot = new Snapshot();
      stopReason = 'The connection to it was lost.';
      pictureIsStale = true;
      heldControls.repeat();
      inspector.follow(snapshot);
      frames.restart();
      terminal.clear();
    },
    message(message) {
      if (message.type === 'tones') sound.play(message.tones);
      else if (message.type === 'stopTones') sound.silence();
      else if (message.type === 'music') sound.music.setNotes(message.notes);
      else if (message.type === 'musicProgress') sound.music.setProgress(message);
      else if (message.type === 'terminal') terminal.write(message.text);
      else if (message.type === 'report') inspector.setReport(message);
      else if (message.type === 'authors') inspector.setAuthors(message);
      else if (message.type === 'stopped') stopReason = message.reason;
      else {
        game = message.game;
        inspector.setState(message);
        showGame(message.game);
        legend.show(message.game);
        terminal.show(message.hasTerminal);
        showRunning(message.paused, message.error);
      }
    },
    frame: (words) => frames.add(words),
    closed() {
      frames.finish();
      sound.silence();
      sound.music.setNotes(null);
      inspector.setState(undefined);
      showStopped(stopReason);
    },
  });

  const heldControls = new HeldControls(send);
  const screen = new ScreenCanvas();
  const panel = new BoardPanel(heldControls);
  const inspector = new Inspector(screen, send);
  const terminal = new TerminalPanel(send, loadTerminal);
  const legend = new Legend();
  const sound = new TonePlayer();
  watchKeyboard(heldControls, () => game);
  watchMouse(screen, heldControls, send);
  watchGamepads(heldControls);
  offerToUncover(() => inspector.open());
  return heldControls;

  function apply(message: Int32Array): void {
    if (frameOf(message) < snapshot.frame) inspector.startAgain();
    if (!snapshot.apply(message)) return;
    pictureIsStale = true;
    inspector.noteChange(message);
  }

  function draw(): void {
    if (pictureIsStale) screen.draw(snapshot.memory);
    pictureIsStale = false;
    panel.show(snapshot.panel);
    inspector.showSoon();
  }
}
