// Times every feature through each interface, and prints the worst first.
// Usage: npm run bench -- [GROUP…] [--seed N]. Without a seed, the inputs are new each time.
import { parseArgs } from 'node:util';
import { commands, insights } from './commands.mjs';
import { opening } from './opening.mjs';
import { origins } from './origins.mjs';
import { python } from './python.mjs';
import { adapters, readers } from './reading.mjs';
import { receiver } from './receiver.mjs';
import { store } from './store.mjs';
import { scaling, shapes, using } from './using.mjs';

const GROUPS = { opening, using, origins, shapes, scaling, commands, insights, readers, adapters, receiver, store, python };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, shape: { type: 'string' }, runs: { type: 'string' }, data: { type: 'string' } },
});
const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`There is no group ${unknown}. The groups are ${Object.keys(GROUPS).join(', ')}.`);
const seed = Number(values.seed ?? Date.now() % 1e6);

const results = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  console.error(`Measuring ${name}…`);
  results.push(...(await GROUPS[name](seed, values)));
}

// Those with a target by how much of it they use, then the others by time.
const share = ({ value, target }) => (target === undefined ? -1 : value / target);
results.sort((a, b) => share(b) - share(a) || b.value - a.value);
console.log(`Seed ${seed}`);
for (const { name, value, unit = 'ms', target, note = '' } of results) {
  const verdict = target === undefined ? '' : `${value > target ? 'MISSED' : 'within'} ${Math.round(target)}`;
  console.log(`${String(Math.round(value)).padStart(7)} ${unit}  ${verdict.padEnd(13)}${name}${note && ` (${note})`}`);
}
process.exit(0);
