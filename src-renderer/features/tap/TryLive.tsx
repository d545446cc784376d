import type { CallView } from '@shared/api/calls';
import type { RecordedTarget } from '@shared/api/serving';
import { Pencil, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { putInForm } from '../../widgets/catalog/drafts';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Facts } from '../../ui/Facts';
import { Notice } from '../../ui/Notice';
import { FORM_TABS } from './OpenInFormAction';
import { ServerChoice } from './ServerChoice';

type Secrets = Record<string, string>;

interface Choice {
  saved?: string;
  secrets: Secrets;
}

function RecordedServer({
  target,
  typed,
  onType,
}: {
  target: RecordedTarget;
  typed: Secrets;
  onType: (typed: Secrets) => void;
}): ReactNode {
  return (
    <>
      <Facts facts={target.facts.map(([label, value]) => [label, <code key={label}>{value}</code>])} />
      <p className="muted">
        This comes from the recording, so connect only if you trust it.
        {target.secrets.length > 0 && ' It does not hold these secrets:'}
      </p>
      {target.secrets.map((place) => (
        <label key={place}>
          <code className="truncate" title={place}>
            {place}
          </code>
          <input
            className="input mono"
            type="password"
            value={typed[place] ?? ''}
            onChange={(event) => onType({ ...typed, [place]: event.target.value })}
          />
        </label>
      ))}
    </>
  );
}

function Confirm({
  onConnect,
  onClose,
}: {
  onConnect: (choice: Choice) => void;
  onClose: () => void;
}): ReactNode {
  const { data: target, error } = useEngine('recordedTarget', { session: useSession().id });
  const { data: servers = [] } = useEngine('savedServers', {}, { topic: 'servers' });
  const [chosen, setChosen] = useState<string>();
  const [typed, setTyped] = useState<Secrets>({});
  const saved = chosen ?? target?.saved ?? '';
  const isReady = Boolean(saved || target);
  const connect = (): void => {
    const secrets = Object.fromEntries(target?.secrets.map((place) => [place, typed[place] ?? '']) ?? []);
    if (isReady) onConnect({ saved: saved || undefined, secrets });
  };
  const footer = (
    <Button variant="primary" icon={Plug} aria-disabled={!isReady} onClick={connect}>
      Connect
    </Button>
  );
  return (
    <Dialog title="Try it live" onClose={onClose} footer={footer}>
      <p>The server’s form gets this call’s arguments. Nothing is called yet.</p>
      <div className="serving-fields">
        <ServerChoice
          names={servers.map(({ name }) => name)}
          other="The recorded one"
          value={saved}
          onChange={setChosen}
        />
        {!saved && target && <RecordedServer target={target} typed={typed} onType={setTyped} />}
      </div>
      {!saved && error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  );
}

/** Takes a recorded call to the form of a live connection, where it can be changed and sent. */
export function TryLive({ call: { seq, method, name = '' } }: { call: CallView }): ReactNode {
  const { id: session } = useSession();
  const [isConfirming, setConfirming] = useState(false);
  const tab = FORM_TABS.get(method);
  if (!tab) return null;
  const connect = async (choice: Choice): Promise<void> => {
    setConfirming(false);
    const args = await engine.callArguments({ session, seq });
    putInForm(await engine.connectRecorded({ session, ...choice }), tab, name, args ?? '{}');
  };
  return (
    <>
      <Button
        icon={Pencil}
        title="Connect to the server and put these arguments in its form"
        onClick={() => setConfirming(true)}
      >
        Try it live
      </Button>
      {isConfirming && (
        <Confirm onConnect={(choice) => attempt(connect(choice))} onClose={() => setConfirming(false)} />
      )}
    </>
  );
}
