import { checkImports, readSources } from './import-rules.js';

const problems = checkImports(readSources(process.cwd()));
if (problems.length > 0) {
  console.error(`${problems.join('\n')}\n\nThe rules are in docs/architecture.md#folders.`);
  process.exitCode = 1;
}
