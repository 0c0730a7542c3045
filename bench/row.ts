/** One line of the table that `npm run bench` prints. */
export interface Row {
  readonly measure: string;
  readonly value: number;
  /** Printed after the value, the target and the baseline, such as `ms` or `%`. */
  readonly unit?: string;
  readonly target?: { readonly atLeast: number } | { readonly atMost: number };
  /** The same job done the usual way, measured in the same run. */
  readonly baseline?: { readonly name: string; readonly value: number };
}

function meetsTarget({ value, target }: Row): boolean {
  if (!target) return true;
  return 'atLeast' in target ? value >= target.atLeast : value <= target.atMost;
}

/** The value that `share` (0 to 1) of the samples do not exceed. */
export function percentile(samples: ArrayLike<number>, share: number): number {
  return Float64Array.from(samples).sort()[Math.max(0, Math.ceil(share * samples.length) - 1)];
}

/** The processor time of a job in milliseconds, which a busy machine disturbs less than wall time. */
export async function cpuMs(job: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await job();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** A Markdown table, aligned so that it also reads well in a terminal. */
export function formatTable(rows: readonly Row[]): string {
  const header = ['Measure', 'Result', 'Target', 'Baseline'];
  const body = rows.map(cellsOf);
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column].length)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function cellsOf(row: Row): string[] {
  const { measure, value, unit, target, baseline } = row;
  const show = (figure: number): string => {
    const digits = Math.abs(figure) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
    return `${figure.toLocaleString('en-US', digits)}${unit && unit !== '%' ? ' ' : ''}${unit ?? ''}`;
  };
  const goal =
    target && ('atLeast' in target ? `at least ${show(target.atLeast)}` : `at most ${show(target.atMost)}`);
  return [
    measure,
    show(value),
    `${goal ?? ''}${meetsTarget(row) ? '' : ' (MISSED)'}`,
    baseline ? `${show(baseline.value)} (${baseline.name})` : '',
  ];
}
