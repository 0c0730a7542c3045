import { HUNG_UP, type SerialLine } from './serial-line.js';

/**
 * What the pad should be showing, as one packet for each LED, digit and panel. While the line is held up, a
 * newer packet replaces the older one, so there is never a backlog to play through.
 */
export class Outbox {
  private readonly wanted = new Map<number, readonly number[]>();
  private readonly due = new Set<number>();
  /** What the line has yet to take. It may start in the middle of a packet. */
  private rest = new Uint8Array(0);

  get isEmpty(): boolean {
    return this.due.size === 0 && this.rest.length === 0;
  }

  has(place: number): boolean {
    return this.wanted.has(place);
  }

  set(place: number, packet: readonly number[]): void {
    if (this.wanted.get(place)?.every((byte, index) => byte === packet[index])) return;
    this.wanted.set(place, packet);
    this.due.add(place);
  }

  /** For a pad that has just been connected, and may show anything. */
  startAgain(): void {
    this.rest = new Uint8Array(0);
    for (const place of this.wanted.keys()) this.due.add(place);
  }

  /** Sends what the line will take now. Returns false when it has hung up. */
  sendTo(line: SerialLine): boolean {
    if (this.isEmpty || line.unsent() > 0) return true;
    if (this.rest.length === 0) {
      this.rest = Uint8Array.from([...this.due].flatMap((place) => this.wanted.get(place) ?? []));
      this.due.clear();
    }
    const taken = line.write(this.rest);
    if (taken > 0) this.rest = this.rest.subarray(taken);
    return taken !== HUNG_UP;
  }
}
