import { formatTable, type Row } from './row.js';

/** `npm run bench -- gpu` runs one part. Each is loaded on demand, so that it does not weigh on the others. */
const PARTS: Readonly<Record<string, () => Promise<Row[]>>> = {
  gpu: async () => (await import('./gpu.js')).gpuRows(),
  board: async () => (await import('./board.js')).boardRows(),
  games: async () => (await import('./games.js')).gameRows(),
  commands: async () => (await import('./commands.js')).commandRows(),
  memory: async () => (await import('./commands.js')).memoryRows(),
  endurance: async () => (await import('./endurance.js')).enduranceRows(),
  viewer: async () => (await import('./viewer.js')).viewerRows(),
  gif: async () => (await import('./gif.js')).gifRows(),
  maps: async () => (await import('./maps.js')).mapRows(),
  converter: async () => (await import('./converter.js')).converterRows(),
};

/** The endurance run is a long test, and no measure of speed. */
const BY_DEFAULT = Object.keys(PARTS).filter((name) => name !== 'endurance');

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark called "${unknown}": choose from ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

const rows: Row[] = [];
for (const name of asked.length > 0 ? asked : BY_DEFAULT) {
  console.error(`Measuring ${name}...`);
  rows.push(...(await PARTS[name]()));
}
console.log(formatTable(rows));
