import { basename } from 'node:path';
import { MAX_TRACE_BYTES, parseTrace } from '../drivers/colenda/trace.js';
import { readText } from './files.js';
import type { SessionOptions } from './options.js';
import { runSession } from './session/session.js';

export async function replay(path: string, options: SessionOptions): Promise<void> {
  const trace = parseTrace(await readText(path, MAX_TRACE_BYTES), path);
  await runSession({ ...options, input: path }, async ({ board: { gpu }, viewer, blank, complete, loop }) => {
    if (viewer) {
      const { findings } = (await import('../emulator/gpu/check-trace.js')).checkTrace(trace);
      viewer.setGame({ title: basename(path), legend: [], arrows: 'tilt', restartable: true, findings });
    }
    await blank();
    gpu.enqueueTrace(trace);
    let presented = 0;
    await loop(async () => {
      // Someone who is watching keeps the last picture until they stop it.
      if (options.headless && gpu.pending === 0 && presented >= trace.frameEnds.length) return false;
      if (viewer?.restartWanted()) {
        await blank();
        gpu.enqueueTrace(trace);
      }
      await gpu.present();
      presented++;
      return true;
    });
    if (gpu.pending === 0) await complete();
  });
}
