import type { HostId } from '@shared/hosts';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { HostChoice } from '../../ui/HostChoice';
import { Notice, Problem } from '../../ui/Notice';

export function CopyPage({ name }: { name: string }): ReactNode {
  const [host, setHost] = useState<HostId>('claude-desktop');
  const [secrets, setSecrets] = useState(false);
  const [copied, setCopied] = useState<string>();
  const { data, error } = useEngine('exportServer', { name, host, secrets }, { keepPrevious: true });
  const isCopied = data !== undefined && data.text === copied;
  const copy = async (): Promise<void> => {
    const { text } = await engine.exportServer({ name, host, secrets });
    await engine.copyText({ text });
    setCopied(text);
  };
  return (
    <>
      <div className="row">
        <HostChoice value={host} onChange={setHost} />
        <label className="row grow">
          <input type="checkbox" checked={secrets} onChange={(event) => setSecrets(event.target.checked)} />
          With secret values
        </label>
        <Button
          variant="primary"
          icon={isCopied ? Check : Copy}
          disabled={!data}
          onClick={() => attempt(copy())}
        >
          {isCopied ? 'Copied' : 'Copy'}
        </Button>
      </div>
      <Problem text={error} />
      {data?.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      {!error && (
        <pre className="imports-text" tabIndex={0} role="group" aria-label="Entry">
          {data?.text}
        </pre>
      )}
      {data?.file && (
        <small className="muted imports-path">
          It goes into <code>{data.file}</code>
        </small>
      )}
    </>
  );
}
