import { runReportingErrors } from '../../tools/sprite-convert/command-errors.js';
import { program } from './program.js';

await runReportingErrors('colenda-run', () => program.parseAsync());
