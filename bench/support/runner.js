// Runs each trial of each case several times, and reports the medians.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { median, printRows } from './report.js';

const GIVE_UP_MS = 60_000;
/** A trial ends itself, and its windows with it. This is for one that is too stuck to. */
const KILL_AFTER_MS = 10_000;
const CASES = new URL('../cases/', import.meta.url);
const names = readdirSync(CASES).map((file) => basename(file, '.js'));

const program = new Command('npm run bench --')
  .argument('[cases...]', `any of ${names.join(', ')}; all by default`)
  .option('--runs <count>', 'how often to run each trial', count, 3)
  .option('--json <file>', 'also write every figure of every run')
  .parse();
const { runs, json } = program.opts();
for (const name of program.args) if (!names.includes(name)) program.error(`There is no case "${name}".`);

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It takes a whole number from 1.');
  return Number(text);
}

/** Gives `{ figures }`, or `{ problem }`. A process of its own keeps one trial's heap and JIT from the next. */
async function runTrial(url, trial, shared, giveUpMs = GIVE_UP_MS) {
  const folder = mkdtempSync(join(shared, 'trial-'));
  const job = { url, trial, folder, shared, giveUpMs };
  const child = fork(new URL('trial.js', import.meta.url), [JSON.stringify(job)], {
    // Node 20 takes some 40 ms to read these, and only the Inspector keeps the variable from its servers.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    timeout: giveUpMs + KILL_AFTER_MS,
    killSignal: 'SIGKILL',
  });
  let outcome = { problem: 'ended with no result' };
  child.on('message', (message) => (outcome = message));
  await once(child, 'close');
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  return outcome;
}

async function runCase(name, shared) {
  const url = new URL(`${name}.js`, CASES).href;
  const { title, prepare, trials, rows, giveUpMs } = await import(url);
  console.log(`\n${name}: ${title}`);
  await prepare?.({ shared });
  const results = Object.fromEntries(Object.keys(trials).map((trial) => [trial, { runs: [] }]));
  // Trials take turns, so that a busy spell of the machine falls on all of them.
  for (let run = 0; run < runs; run++) {
    for (const [trial, result] of Object.entries(results)) {
      if (result.problem) continue;
      const { figures, problem, gaveUp } = await runTrial(url, trial, shared, giveUpMs);
      if (figures) result.runs.push(figures);
      else Object.assign(result, { problem, runs: [] });
      if (problem) console.log(`  ${trial}: ${problem}`);
      if (problem && !gaveUp) process.exitCode = 1;
    }
  }
  const medians = Object.entries(results).map(([trial, result]) => [trial, mediansOf(result.runs)]);
  const table = rows(Object.fromEntries(medians));
  printRows(table);
  return { title, trials: results, rows: table };
}

function mediansOf(all) {
  const figures = Object.keys(all[0] ?? {});
  return Object.fromEntries(figures.map((figure) => [figure, median(all.map((run) => run[figure]))]));
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`;
console.log(`${machine}. Runs of each trial: ${runs}.`);
const scratch = mkdtempSync(join(tmpdir(), 'wirelens-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
const cases = {};
for (const name of program.args.length > 0 ? program.args : names) cases[name] = await runCase(name, scratch);
if (json) writeFileSync(json, `${JSON.stringify({ machine, runs, cases }, null, 2)}\n`);
