import type { CliCommand } from './command';

interface Listed {
  summary: string;
  /** Only the command that runs is loaded, which keeps the start quick. */
  load(): Promise<{ command: CliCommand }>;
}

/** Every command but `open`, in the order of the help. */
export const COMMANDS: Record<string, Listed> = {
  info: {
    summary: 'show a server’s transport, protocol version, identity and capabilities',
    load: () => import('./commands/info'),
  },
  list: {
    summary: 'list tools, resources, templates, prompts or skills',
    load: () => import('./commands/list'),
  },
  describe: {
    summary: 'show one tool’s arguments, and an example call',
    load: () => import('./commands/describe'),
  },
  call: { summary: 'call a tool', load: () => import('./commands/call') },
  read: { summary: 'read a resource', load: () => import('./commands/read') },
  prompt: { summary: 'get a prompt', load: () => import('./commands/prompt') },
  send: { summary: 'send one frame, exactly as given', load: () => import('./commands/send') },
  session: {
    summary: 'keep a connection open for the commands above: start, list, restart or stop',
    load: () => import('./commands/session'),
  },
  export: {
    summary: 'write a recording as a redacted copy, a report, a test, HAR or OTLP',
    load: () => import('./commands/export'),
  },
  recordings: {
    summary: 'list, name, pin, annotate or delete recordings',
    load: () => import('./commands/recordings'),
  },
  log: { summary: 'print the records of a recording', load: () => import('./commands/log') },
  check: {
    summary: 'say what is wrong with a server or a recording',
    load: () => import('./commands/check'),
  },
  hosts: {
    summary: 'show what each host’s model gets of a server’s tools and results',
    load: () => import('./commands/hosts'),
  },
  lock: {
    summary: 'write a server’s definitions to a file, for check --lock',
    load: () => import('./commands/lock'),
  },
  mock: { summary: 'serve a recording to a host', load: () => import('./commands/mock') },
  tap: { summary: 'record the traffic between a host and its server', load: () => import('./commands/tap') },
  held: {
    summary: 'list the frames that taps and mocks hold, and resume or drop them',
    load: () => import('./commands/held'),
  },
  servers: {
    summary: 'list, find, import, export or remove servers',
    load: () => import('./commands/servers'),
  },
  replay: {
    summary: 'run a recording’s calls again, and compare the responses',
    load: () => import('./commands/replay'),
  },
  test: { summary: 'run test files against a server', load: () => import('./commands/test') },
  load: { summary: 'call a tool many times, and measure it', load: () => import('./commands/load') },
  diff: {
    summary: 'compare two recordings, or a server across a restart',
    load: () => import('./commands/diff'),
  },
  fuzz: {
    summary: 'call tools with arguments made from their schemas, to find crashes',
    load: () => import('./commands/fuzz'),
  },
  login: { summary: 'log in to a server', load: () => import('./commands/login') },
  logout: { summary: 'forget a server’s tokens, and revoke them', load: () => import('./commands/logout') },
};
