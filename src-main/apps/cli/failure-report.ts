import { quoteCommandLine } from '@shared/command-line';
import { maskUrl } from '@shared/masking';
import type { Failure } from '@shared/records';
import { warn } from './terminal';

export function reportFailure({ message, evidence = [], advice, fix }: Failure): void {
  warn(`error: ${message}`, 'red');
  for (const item of evidence) warn(item.replace(/^/gm, '  '), 'dim');
  if (advice) warn(advice);
  const { url, protocol, transport, login } = fix?.change ?? {};
  const flags = [
    url && `--url ${maskUrl(url)}`,
    protocol && `--protocol ${protocol}`,
    transport && `--transport ${transport}`,
    login && quoteCommandLine(['--login-settings', JSON.stringify(login)]),
  ].filter(Boolean);
  if (flags.length > 0) warn(`Try: ${flags.join(' ')}`);
}
