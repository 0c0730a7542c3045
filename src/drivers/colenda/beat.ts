/** The error allowed for in a prediction: a fixed part, and 240 ppm of each frame since an edge was seen. */
const BASE_DOUBT_MS = 0.01;
const DOUBT_PER_FRAME_MS = 0.004;
/** An edge further than this from its prediction is more than drift. */
const MAX_ERROR_MS = 0.3;
/** The most frames between two looks at the edge, and the memory of the period's average. */
const SYNC_EVERY = 16;
const MAX_MISSES = 3;

/** Predicts when blanking begins, from the edges that were seen. */
export class Beat {
  /** The frames of evidence behind `frameMs`. */
  private weight = 1;
  private misses = 0;

  constructor(
    private anchor: number,
    public frameMs: number,
  ) {}

  /** The first edge later than `time`. */
  edgeAfter(time: number): number {
    return this.anchor + (Math.floor((time - this.anchor) / this.frameMs) + 1) * this.frameMs;
  }

  /** How far the true edge may lie from a predicted one. */
  doubtAt(edge: number): number {
    const doubt = (BASE_DOUBT_MS + DOUBT_PER_FRAME_MS * this.framesTo(edge)) * 4 ** this.misses;
    return Math.min(doubt, this.frameMs / 2);
  }

  isSyncDue(edge: number): boolean {
    return this.misses > 0 || this.framesTo(edge) >= this.weight;
  }

  /** Learns from an edge that was seen. Returns false when drift cannot explain it. */
  observe(edge: number): boolean {
    const frames = this.framesTo(edge);
    const error = edge - this.anchor - frames * this.frameMs;
    const doubt = this.doubtAt(edge);
    if (frames < 1 || Math.abs(error) > Math.max(MAX_ERROR_MS, doubt)) return false;
    if (this.misses > 0 || Math.abs(error) > doubt) this.weight = 0;
    this.frameMs += error / (frames + this.weight);
    this.weight = Math.min(SYNC_EVERY, this.weight + frames);
    this.anchor = edge;
    this.misses = 0;
    return true;
  }

  /** Blanking had begun before it could have. Returns false when looking earlier has not helped. */
  miss(): boolean {
    return ++this.misses <= MAX_MISSES;
  }

  private framesTo(edge: number): number {
    return Math.round((edge - this.anchor) / this.frameMs);
  }
}
