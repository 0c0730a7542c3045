import type { Clock } from '../clock.js';
import { ColendaError } from '../errors.js';
import { BLANKING_MS, FRAME_MS } from './geometry.js';
import type { InstructionList } from './instruction-list.js';
import type { GpuPort } from './port.js';

/** Sends lists of instructions, one video frame at a time. */
export class Link {
  frame = 0;
  readonly capacity = 800;
  private edge = Number.NEGATIVE_INFINITY;

  private constructor(
    private readonly port: GpuPort,
    private readonly clock: Clock,
  ) {}

  static async open(port: GpuPort, clock: Clock): Promise<Link> {
    return new Link(port, clock);
  }

  async send(list: InstructionList): Promise<{ delivered: number; pushed: number }> {
    const { port, clock } = this;
    await clock.sleepUntil(this.edge + FRAME_MS - 0.1);
    port.fill(2000);
    const start = clock.now();
    while (port.isFull()) {
      if (clock.now() - start > 500)
        throw new ColendaError('The GPU takes no instructions: program the FPGA again.');
    }
    this.edge = clock.now();
    let sent = 0;
    while (sent < list.length && clock.now() < this.edge + BLANKING_MS - 0.1) {
      sent = port.pushUntilFull(list, sent, Math.min(list.length, sent + 16));
    }
    this.frame++;
    return { delivered: sent, pushed: sent };
  }

  async drain(): Promise<void> {
    await this.clock.sleepUntil(this.edge + BLANKING_MS);
  }
}
