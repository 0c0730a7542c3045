/** A still or animated picture of any size. Importing an image file gives one. */
export interface Art {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  /** At least one. Each holds `width * height` colours, row by row, and must not change once it is drawn. */
  readonly frames: readonly Uint16Array[];
  /** Milliseconds for each frame, where the file gave them. */
  readonly durations?: readonly number[];
  /** Named animations, as frame numbers in playing order. */
  readonly tags?: Readonly<Record<string, readonly number[]>>;
}
