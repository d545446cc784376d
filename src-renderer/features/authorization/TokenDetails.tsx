import type { AuthorizationView } from '@shared/api/authorization';
import type { TokenFacts } from '@shared/authorization-steps';
import { visible } from '@shared/visible';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { JsonText } from '../../widgets/result/JsonText';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { formatMoment } from '../../ui/dates';
import { Empty } from '../../ui/Empty';
import { Facts, Words } from '../../ui/Facts';
import { useNow } from '../../ui/use-now';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const RELATIVE = new Intl.RelativeTimeFormat('en');
const NOT_STATED = <span className="muted">not stated</span>;

function Countdown({ until }: { until: number }): ReactNode {
  const left = Math.ceil((until - useNow(1000)) / 1000);
  if (left <= 0) return <Badge tone="warning">expired</Badge>;
  const [unit, seconds] = UNITS.find(([, size]) => left >= 2 * size) ?? ['second', 1];
  return <span className="muted">{RELATIVE.format(Math.floor(left / seconds), unit)}</span>;
}

function Expiry({ expires }: Pick<TokenFacts, 'expires'>): ReactNode {
  const { live } = useSession();
  if (!expires) return NOT_STATED;
  const until = Date.parse(expires);
  return (
    <>
      {formatMoment(until, 'medium')} {live && <Countdown key={until} until={until} />}
    </>
  );
}

export function TokenDetails({ login: { token, claims, control } }: { login: AuthorizationView }): ReactNode {
  const { data: file } = useEngine('secretsFile', token && control === 'oauth' ? {} : undefined);
  if (!token) return <Empty icon={KeyRound} title="No token" />;
  const code = (text?: string): ReactNode => (text ? <code>{visible(text)}</code> : NOT_STATED);
  return (
    <section className="stack scroll padded token-details" aria-label="Access token" tabIndex={0}>
      <h2>Access token</h2>
      <Facts
        facts={[
          ['Type', `${visible(token.type)}${token.refreshable ? ', renewed when it expires' : ''}`],
          ['Issuer', code(token.issuer)],
          [
            'Scopes',
            token.scope ? <Words key="scopes" words={visible(token.scope).split(' ')} /> : NOT_STATED,
          ],
          ['Audience', code(token.audience)],
          ['Expires', <Expiry key="expires" expires={token.expires} />],
        ]}
      />
      {claims && (
        <>
          <h2>
            Claims <small className="muted">decoded, not verified</small>
          </h2>
          <JsonText text={visible(claims, '\n')} />
        </>
      )}
      {file && (
        <p className="muted">
          No keychain is available, so the login is saved unencrypted in <code>{file}</code>, which only you
          can read.
        </p>
      )}
    </section>
  );
}
