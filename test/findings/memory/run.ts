import { Emulator } from '../../../src/designs/colenda/emulator.js';
import { Findings } from '../../../src/findings/findings.js';
import { Terminal } from '../../../src/linux/index.js';
import { ArmRun } from '../../../src/run/arm-run.js';
import { loadProgram, sourcesAmong } from '../../../src/session/arm/program.js';
import type { BuiltProgram } from '../../../src/toolchain/c/build.js';

/** Runs a build for at most so many frames. It leaves out the notes that any short program gets. */
export async function runBuild(
  built: BuiltProgram,
  { frames = 40, isInspected = true, translate = 'hot' } = {},
) {
  const [board, terminal, findings] = [new Emulator(), new Terminal(), new Findings(true)];
  let output = '';
  terminal.onOutput.add((bytes) => (output += Buffer.from(bytes)));
  const start = {
    name: 'main',
    seed: 1,
    date: 0,
    terminal,
    findings,
    board,
    isInspected,
    shortcuts: { translate },
  };
  const run = new ArmRun({ ...loadProgram(built), ...start, sources: sourcesAmong(built.files) });
  while (board.monitor.frameNumber <= frames && (await run.frame()));
  run.reportCrash();
  const { ending, kernel } = run.process;
  run.process.close();
  return {
    output,
    status: ending?.status,
    cycles:
      kernel.clocks.endedCycles + [...kernel.threads.values()].reduce((sum, { cycles }) => sum + cycles, 0),
    findings: findings.list.filter(({ kind }) => kind !== 'spinning'),
  };
}
