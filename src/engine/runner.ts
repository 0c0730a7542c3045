import type { Board } from '../board/board.js';
import type { InputState } from '../board/input-state.js';
import type { Speaker } from '../common/speaker.js';
import { FRAME_MS } from '../drivers/colenda/geometry.js';
import { withDecimals } from '../drivers/digits/segments.js';
import type { Controls } from './controls/controls.js';
import type { InputRules } from './controls/input.js';
import type { BlockLayer } from './draw/block-layer.js';
import { GpuScreen } from './draw/screen.js';
import type { Game } from './game.js';
import { Random } from './random.js';
import { SaveStore } from './saves/save-store.js';
import { ScoreTable } from './saves/score-table.js';
import type { Shelf } from './saves/shelf.js';
import { SceneStack, type Services } from './scene-stack.js';
import { Sound } from './sound.js';
import { wordsOf } from './words.js';

/** All the external input that a frame depends on. */
export interface FrameInput {
  /** More than one after missed frames. */
  readonly steps: number;
  readonly devices: InputState;
}

export interface RunOptions {
  readonly seed: number;
  readonly shelf: Shelf;
  readonly demo?: boolean;
  /** For a recording that was made with earlier rules. */
  readonly inputRules?: InputRules;
  readonly speaker?: Speaker;
  readonly notify?: (message: string) => void;
  /** Receives each frame's input, and returns the input to use: for recording and replaying. */
  readonly filterInput?: (live: FrameInput) => FrameInput;
  /** For a debugger that wants to see what is drawn. */
  readonly blockLayer?: BlockLayer;
  /** Takes the lines of `game.log`. */
  readonly log?: (line: string) => void;
}

/** After a longer stall the game resumes where it was, since the player could not see what happened meanwhile. */
export const MAX_CATCH_UP_STEPS = 30;
const SAVE_RETRY_STEPS = 300;
const NO_MOUSE_MOVEMENT = { dx: 0, dy: 0, wheel: 0 };

/** The fixed-step loop: one step of the game for each video frame, whether or not it was shown. */
export class GameRunner<C extends Controls = Controls> {
  private readonly scenes: SceneStack<C>;
  private readonly screen: GpuScreen;
  private readonly sound: Sound;
  private readonly saves: SaveStore;
  private steps = 0;
  private stepsDue = 1;
  private presentedFrame?: number;

  constructor(
    game: Game<C>,
    private readonly board: Board,
    private readonly options: RunOptions,
  ) {
    const { notify, log } = options;
    this.screen = new GpuScreen(board.gpu, notify, options.blockLayer);
    this.sound = new Sound(options.speaker);
    this.saves = new SaveStore(options.shelf, notify);
    const words = wordsOf(game);
    const services: Services = {
      words,
      random: new Random(options.seed),
      sound: this.sound,
      isDemo: options.demo ?? false,
      maps: game.maps ?? [],
      digits: (text, decimals = 0) =>
        board.showDigits(typeof text === 'number' ? withDecimals(text, decimals) : text),
      panel: (preset) => board.showPanel(preset),
      save: (definition) => this.saves.open(definition),
      scores: (name = 'scores') => new ScoreTable(this.saves, name, words),
      log: (message) => log?.(`${((this.steps * FRAME_MS) / 1000).toFixed(3)} ${message}`),
    };
    try {
      this.scenes = new SceneStack(game, services, options.inputRules);
    } catch (error) {
      // The first scene may have started music before it failed.
      this.sound.stopMusic();
      throw error;
    }
  }

  get hasQuit(): boolean {
    return this.scenes.isOver;
  }

  get sceneName(): string | undefined {
    return this.scenes.sceneName;
  }

  /** Reads the input, updates, draws, and waits until the frame has been sent to the GPU. */
  async frame(): Promise<void> {
    const { gpu } = this.board;
    const live = { steps: this.stepsDue, devices: await this.board.readInput() };
    this.updateAndDraw(this.options.filterInput?.(live) ?? live);
    if (this.hasQuit) return;
    await gpu.present();
    const elapsed = gpu.frame - (this.presentedFrame ?? gpu.frame - 1);
    this.stepsDue = elapsed > MAX_CATCH_UP_STEPS ? 1 : Math.max(1, elapsed);
    this.presentedFrame = gpu.frame;
  }

  /** Sends the rest of the picture. The game does not run extra steps for the frames that this takes. */
  async completePicture(): Promise<void> {
    await this.board.gpu.flush();
    this.presentedFrame = this.board.gpu.frame;
  }

  /**
   * Ends every scene and completes the saves, even if a scene's `leave` throws. Such errors go to `onError`, or else
   * the first one is thrown at the end. The board stays open.
   */
  close(onError?: (error: unknown) => void): void {
    const errors: unknown[] = [];
    this.scenes.leaveAll(onError ?? ((error) => errors.push(error)));
    this.sound.stopMusic();
    this.saves.close();
    if (errors.length > 0) throw errors[0];
  }

  private updateAndDraw({ steps, devices }: FrameInput): void {
    // Only the first step gets the mouse's movement, so that it is not applied twice.
    for (let step = 0; step < steps; step++)
      this.step(step === 0 ? devices : { ...devices, mouse: NO_MOUSE_MOVEMENT });
    if (!this.hasQuit) this.scenes.draw(this.screen);
  }

  private step(devices: InputState): void {
    this.sound.advance(FRAME_MS);
    this.scenes.step(devices);
    if (++this.steps % SAVE_RETRY_STEPS === 0) this.saves.retry();
  }
}
