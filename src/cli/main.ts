import { runReportingErrors } from '../../tools/sprite-convert/command-errors.js';
import { program } from './program.js';

void runReportingErrors('colenda-run', () => program.parseAsync());
