/** How much the arrival time of frames varies. */
const JITTER_MS = 5;

/**
 * Applies frame messages at the display's refresh rate. The game's 59.64 Hz is slightly different, so around a refresh
 * two frames often arrive together. The second then waits for the next refresh, so that both are seen.
 */
export class FrameQueue {
  private waiting: Int32Array[] = [];
  private lastArrival = 0;
  private drawRequested = false;

  constructor(
    private readonly apply: (message: Int32Array) => void,
    private readonly draw: () => void,
  ) {}

  add(message: Int32Array): void {
    this.waiting.push(message);
    this.lastArrival = performance.now();
    // A hidden tab never draws.
    this.applyAllBut(2);
    this.requestDraw();
  }

  /** For a new connection, whose first picture may come without any message. */
  restart(): void {
    this.waiting = [];
    this.requestDraw();
  }

  /** For a connection that has ended: its last picture is there as soon as the page says so. */
  finish(): void {
    this.applyAllBut(0);
    this.draw();
  }

  private requestDraw(): void {
    if (this.drawRequested) return;
    this.drawRequested = true;
    requestAnimationFrame(() => {
      this.drawRequested = false;
      const isEarly = this.waiting.length > 1 && performance.now() - this.lastArrival < JITTER_MS;
      this.applyAllBut(isEarly ? 1 : 0);
      this.draw();
      if (isEarly) this.requestDraw();
    });
  }

  private applyAllBut(kept: number): void {
    for (const message of this.waiting.splice(0, this.waiting.length - kept)) this.apply(message);
  }
}
