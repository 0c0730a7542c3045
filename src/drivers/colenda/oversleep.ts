const REMEMBERED = 32;
/** A longer delay is a stall, which waking earlier would not have avoided. */
const MAX_OVERSLEEP_MS = 8;

/** How late sleeps have been ending. */
export class Oversleep {
  /** The second worst of late, so that a single stall does not keep the sender awake. */
  expectedMs = 0;
  private readonly recent = new Float64Array(REMEMBERED);
  private count = 0;

  record(lateMs: number): void {
    if (lateMs > MAX_OVERSLEEP_MS) return;
    this.recent[this.count++ % REMEMBERED] = lateMs;
    let worst = 0;
    let second = 0;
    for (let index = 0; index < REMEMBERED; index++) {
      second = Math.max(second, Math.min(worst, this.recent[index]));
      worst = Math.max(worst, this.recent[index]);
    }
    this.expectedMs = this.count === 1 ? worst : second;
  }
}
