import './findings.css';
import type { Failure, FailureStage } from '@shared/records';
import { Check, Minus, Settings2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { type EditorFocus, editServer } from '../../core/server-editing';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';

const STATES = {
  passed: [Check, 'passed'],
  failed: [X, 'failed'],
  'not-reached': [Minus, 'not reached'],
} as const;

/** For a fix that takes a value only the user knows. */
const SETTINGS: Partial<Record<FailureStage, [label: string, focus?: EditorFocus]>> = {
  config: ['Edit the settings'],
  folder: ['Choose the working directory', 'cwd'],
  command: ['Edit the command', 'command'],
  dns: ['Edit the URL', 'url'],
  tcp: ['Edit the URL', 'url'],
  tls: ['Edit the TLS settings', 'tls'],
  authorization: ['Add a header', 'headers'],
};

export function SettingsFix({ failure }: { failure: Failure }): ReactNode {
  const { name } = useSession();
  const [label, focus] = SETTINGS[failure.stage] ?? [];
  return (
    label && (
      <Button icon={Settings2} onClick={() => editServer(name, focus)}>
        {label}
      </Button>
    )
  );
}

/** How far a failed connection got, and the errors on the wire that may be the cause. */
export function Diagnosis({ failure }: { failure: Failure }): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('diagnosis', { session }, { topic: `findings:${session}` });
  if (!data) return undefined;
  // The failure itself tells of a protocol version that does not fit.
  const causes = failure.stage === 'revision' ? [] : data.causes;
  return (
    <>
      {data.steps.length > 0 && (
        <ol className="diagnosis" aria-label="Diagnosis">
          {data.steps.map(({ name, state, detail }) => {
            const [Icon, label] = STATES[state];
            return (
              <li key={name} className={state} title={detail}>
                <Icon role="img" aria-label={label} />
                {name}
              </li>
            );
          })}
        </ol>
      )}
      {data.steps.length > 0 &&
        causes.map(({ seq, rule, message, fix }) => (
          <p key={`${rule} ${seq}`} className="diagnosis-cause truncate" title={`${message} ${fix}`}>
            <button type="button" className="link mono" onClick={() => goTo(session, { frame: seq })}>
              #{seq} {rule}
            </button>{' '}
            {message} {fix}
          </p>
        ))}
    </>
  );
}
