import './authorization.css';
import type { AuthorizationView } from '@shared/api/authorization';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Segmented } from '../../ui/Choices';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { Split } from '../../ui/Split';
import { AuthorizationActions } from './AuthorizationActions';
import { AuthorizationSteps } from './AuthorizationSteps';
import { TokenDetails } from './TokenDetails';

const PAGES = [
  { value: 'initialization', label: 'Initialization' },
  { value: 'login', label: 'Authorization' },
];

function AuthorizationPage({ login }: { login: AuthorizationView }): ReactNode {
  if (login.steps.length === 0)
    return <Empty icon={KeyRound} title="The server has not asked for authorization" />;
  return (
    <Split
      id="login"
      panes={[
        { id: 'steps', size: '64%', min: 320, content: <AuthorizationSteps steps={login.steps} /> },
        { id: 'token', min: 260, content: <TokenDetails login={login} /> },
      ]}
    />
  );
}

/** Puts a page for authorization beside the initialization, where there is or can be any. */
export function WithAuthorization({ children }: { children: ReactNode }): ReactNode {
  const { id, failure, login: underWay } = useSession();
  const chosen = usePlace(id, 'handshake');
  const { data: login, error } = useEngine('login', { session: id }, { topic: `lists:${id}` });
  if (error) return <Notice tone="error">{error}</Notice>;
  if (!login) return undefined;
  if (!login.control && login.steps.length === 0) return children;
  const matters = underWay !== undefined || (failure?.stage === 'authorization' && login.steps.length > 0);
  const page = chosen ?? (matters ? 'login' : 'initialization');
  return (
    <>
      {/* A click here keeps the page from changing by itself afterwards. */}
      <div className="toolbar authorization-bar" onClickCapture={() => goTo(id, { handshake: page })}>
        <Segmented
          label="Handshake page"
          value={page}
          options={PAGES}
          onChange={(handshake) => goTo(id, { handshake })}
        />
        <span className="grow" />
        {page === 'login' && login.control === 'oauth' && <AuthorizationActions login={login} />}
      </div>
      {page === 'login' ? <AuthorizationPage login={login} /> : children}
    </>
  );
}
