import './snippet.css';
import type { HostSnippet } from '@shared/api/serving';
import type { HostId } from '@shared/hosts';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import type { Fetched } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { HostChoice } from '../../ui/HostChoice';
import { Notice } from '../../ui/Notice';

/** People have one host, so the choice holds for every snippet. */
export const useHost = create<{ host: HostId }>(() => ({ host: 'claude-desktop' }));

export function HostSelect(): ReactNode {
  return <HostChoice value={useHost().host} onChange={(host) => useHost.setState({ host })} />;
}

export function Snippet({
  snippet: { data, error },
  lead,
}: {
  snippet: Fetched<HostSnippet>;
  lead: string;
}): ReactNode {
  if (!data) return error && <Notice tone="error">{error}</Notice>;
  const notes =
    data.shown === data.exact ? data.notes : [...data.notes, 'Secrets are hidden here. The copy has them.'];
  return (
    <>
      <p className="host-lead">
        {lead}{' '}
        {data.file && (
          <span className="muted">
            Its file is <code>{data.file}</code>.
          </span>
        )}
      </p>
      <pre className="host-snippet" tabIndex={0} role="group" aria-label="Host configuration">
        {data.shown}
      </pre>
      {notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
    </>
  );
}

export function CopySnippet({ snippet, variant }: { snippet?: HostSnippet; variant?: 'primary' }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const text = snippet?.exact;
  const isCopied = text !== undefined && copied === text;
  const copy = (): unknown => text && attempt(engine.copyText({ text }).then(() => setCopied(text)));
  return (
    <Button variant={variant} icon={isCopied ? Check : Copy} aria-disabled={!text} onClick={copy}>
      Copy configuration
      <span role="status" className="visually-hidden">
        {isCopied && 'Copied'}
      </span>
    </Button>
  );
}
