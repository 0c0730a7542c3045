import { fillFew } from './few-bytes.js';
import { PAGE_SIZE } from './layout.js';

const UNSET = 0xff;

/**
 * What the checks know of each byte, in two planes that lie at fixed distances behind the frames: whether the byte has
 * no value yet, and for each word a thread's stamp. See `Probe`. The program cannot reach them.
 */
export class Tags {
  private readonly bytes: Uint8Array;
  private readonly words: Int32Array;

  /** @param hostOf Where an address lies in the WebAssembly memory, or 0. With `commits`, its page gets a frame. */
  constructor(
    buffer: ArrayBuffer,
    distance: number,
    private readonly hostOf: (address: number, commits: boolean) => number,
  ) {
    this.bytes = new Uint8Array(buffer, distance, distance);
    this.words = new Int32Array(buffer, 2 * distance, distance / 4);
  }

  isUnset(address: number): boolean {
    return this.bytes[this.hostOf(address, false)] === UNSET;
  }

  setUnset(address: number, length: number, isUnset: boolean): void {
    for (let at = address; at < address + length; ) {
      const count = Math.min(address + length - at, PAGE_SIZE - (at % PAGE_SIZE));
      const host = this.hostOf(at, isUnset);
      if (host) this.fill(host, count, isUnset ? UNSET : 0);
      at += count;
    }
  }

  stampAt(address: number): number {
    return this.words[this.hostOf(address, false) >> 2];
  }

  setStamp(address: number, stamp: number): void {
    const host = this.hostOf(address, true);
    if (host) this.words[host >> 2] = stamp;
  }

  /** For memory that gets a new use. */
  clearStamps(address: number, length: number): void {
    for (let at = address; at < address + length; ) {
      const count = Math.min(address + length - at, PAGE_SIZE - (at % PAGE_SIZE));
      const host = this.hostOf(at, false);
      if (host) fillFew(this.words, 0, host >> 2, ((host + count + 3) >> 2) - (host >> 2));
      at += count;
    }
  }

  /** @internal For bytes within one frame. */
  fill(host: number, length: number, tag = 0): void {
    fillFew(this.bytes, tag, host, length);
  }

  /** @internal */
  clearFrame(frame: number): void {
    this.fill(frame, PAGE_SIZE);
    this.words.fill(0, frame >> 2, (frame + PAGE_SIZE) >> 2);
  }
}
