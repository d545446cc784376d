import { clip } from '@shared/format';
import { listFor } from '@shared/mcp-apps/csp';
import type { SandboxEvent } from '@shared/mcp-apps/sandbox';

const LONGEST_LINE = 4000;
/** Chromium tells the main process of a CSP violation only in these words. In others, it stays a console error. */
const VIOLATION =
  /^[^']{1,60}'([^']+)'.{0,40}? violates the following Content Security Policy directive: "([\w-]+)/;
/** `fetch` reports its violation a second time. */
const REPEATED = /^Fetch API cannot load .* Content Security Policy\.$/;

interface ConsoleLine {
  level: string;
  message: string;
  lineNumber: number;
}

/** What a line of a view's console means for the log. Below a warning, it is only for DevTools. */
export function eventOfConsole({ level, message: whole, lineNumber }: ConsoleLine): SandboxEvent | undefined {
  const message = clip(whole, LONGEST_LINE);
  if ((level !== 'error' && level !== 'warning') || REPEATED.test(message)) return undefined;
  const [, url, directive] = VIOLATION.exec(message) ?? [];
  if (url && directive) return { event: 'blocked', url, what: directive, list: listFor(directive) };
  return {
    event: level === 'error' && message.startsWith('Uncaught') ? 'exception' : 'console',
    level,
    message: lineNumber > 0 ? `${message} (line ${lineNumber})` : message,
  };
}
