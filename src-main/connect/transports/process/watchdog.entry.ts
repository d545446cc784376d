// Windows ends Wirelens's children with it, but not theirs, such as the server behind a .cmd file.
// A line on stdin dismisses this program; the end of stdin means that Wirelens died.
import { killDescendants } from './windows-tree';

const [pid = 0, from = 0] = process.argv.slice(2).map(Number);

process.stdin
  .once('data', () => process.exit())
  .on('error', () => {})
  .once('close', () => void killDescendants({ pid, from, until: Date.now() }));
