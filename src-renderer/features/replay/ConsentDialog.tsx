import type { Consent, PlannedStep } from '@shared/api/replay';
import { visible } from '@shared/visible';
import { type ReactNode, useId, useState } from 'react';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Facts } from '../../ui/Facts';
import { WritingCalls } from './WritingCalls';

interface ConsentProps {
  consent: Consent;
  steps: PlannedStep[];
  onConfirm: (secrets: Record<string, string>) => void;
  onClose: () => void;
}

export function ConsentDialog({ consent, steps, onConfirm, onClose }: ConsentProps): ReactNode {
  const form = useId();
  const [secrets, setSecrets] = useState(() =>
    Object.fromEntries(consent.secrets.map(({ place }) => [place, ''])),
  );
  const footer = (
    <>
      <Button data-autofocus={consent.secrets.length === 0 || undefined} onClick={onClose}>
        Cancel
      </Button>
      <Button variant="primary" type="submit" form={form}>
        {consent.runsCode ? 'Start it and run' : 'Connect and run'}
      </Button>
    </>
  );
  return (
    <Dialog title="Use the server that this recording names?" onClose={onClose} footer={footer}>
      {consent.runsCode && <p>This runs on your machine, with your rights. Go on only if you trust it.</p>}
      <Facts
        facts={consent.facts.map(([label, value]) => [label, <code key={label}>{visible(value)}</code>])}
      />
      {consent.savedAs && (
        <p className="muted">Its settings and secrets come from your saved server “{consent.savedAs}”.</p>
      )}
      <form
        id={form}
        className="stack"
        hidden={consent.secrets.length === 0}
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm(secrets);
        }}
      >
        {consent.secrets.length > 0 && (
          <p>The recording holds these only masked. What you type is not saved.</p>
        )}
        {consent.secrets.map(({ place, masked }) => (
          <label key={place} className="text-argument">
            <code>{visible(place)}</code>
            <input
              className="input mono"
              type="password"
              placeholder={masked}
              value={secrets[place]}
              onChange={(event) => setSecrets({ ...secrets, [place]: event.target.value })}
            />
          </label>
        ))}
      </form>
      <WritingCalls steps={steps} />
    </Dialog>
  );
}
