// An authorization as a terminal shows it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stepLabel } from '@shared/authorization-steps';
import type { OAuthEntry } from '@shared/records';
import type { AuthorizationGuide } from '../../connect/auth/authorization';
import { warn } from './terminal';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function terminalGuide({ browser = true, step = false } = {}): AuthorizationGuide {
  return {
    offer: async ({ issuer, scope }) => warn(`Authorizing at ${issuer}${scope ? ` for: ${scope}` : ''}`),
    beforeStep: step ? (next) => pause(stepLabel(next)) : undefined,
    // A pause that was cut short would keep the process alive.
    ended: step ? () => void process.stdin.pause() : undefined,
    openBrowser(url) {
      // An opener can fail without saying so, so the address is always there to copy.
      warn(`${browser ? 'If no browser opens, open' : 'Open'} this address to log in:\n${url}`);
      if (browser) launchBrowser(url);
    },
  };
}

export function reportAuthorizationStep({ step, outcome, message }: OAuthEntry): void {
  if (outcome !== 'failed' && step !== 'saved')
    warn(`authorization: ${stepLabel(step)}: ${message}`, outcome === 'ok' ? 'dim' : 'yellow');
}

/** The address is an argument, and no shell sees it. */
function launchBrowser(url: string): void {
  const { BROWSER } = process.env;
  const [command = '', ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

async function pause(label: string): Promise<void> {
  warn(`Next: ${label}. Press Enter.`, 'bold');
  await once(process.stdin.resume(), 'data');
  process.stdin.pause();
}
