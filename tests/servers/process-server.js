// Tells how it was started. With --stubborn it outlives its stdin, for two minutes at most.
import { serveLines, textResult, toolHandlers } from './line-server.js';

if (process.argv.includes('--stubborn')) {
  setTimeout(process.exit, 120_000);
  process.exit = () => {};
}

const tool = (description, run) => ({
  description,
  annotations: { readOnlyHint: true },
  run: (args) => textResult(run(args)),
});

serveLines(
  toolHandlers({
    echo: tool('Gives the message back.', ({ message }) => message),
    started: tool('Gives its process id, arguments and variables.', () =>
      JSON.stringify({ pid: process.pid, args: process.argv.slice(2), env: process.env }),
    ),
  }),
);
