import { Command, Option } from 'commander';
import { artExpression } from './art-module.js';
import { runReportingErrors } from './command-errors.js';
import { convertFile } from './convert.js';

const program = new Command('colenda-sprite')
  .argument('<file>')
  .addOption(new Option('--format <format>').choices(['ts', 'json']).default('ts'))
  .action(async (file: string, { format }: { format: string }) => {
    const art = await convertFile(file);
    const sprites = art.frames.map((frame) => ({ name: art.name, pixels: [...frame] }));
    console.log(format === 'json' ? JSON.stringify({ sprites }) : `export default ${artExpression(art)};`);
  });

await runReportingErrors('colenda-sprite', () => program.parseAsync());
