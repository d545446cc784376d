import { Drama, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { CopySnippet, HostSelect, useHost } from '../../widgets/host-config/Snippet';
import { useWriter } from '../../core/use-running';
import { Button } from '../../ui/Button';

/** Above the traffic of a mock that this window serves. */
export function MockStrip(): ReactNode {
  const { id: session } = useSession();
  const url = useWriter()?.url;
  const { host } = useHost();
  const snippet = useEngine('mockSnippet', url ? { session, host, timing: false } : undefined);
  if (!url) return null;
  return (
    <section className="strip" aria-label="Mock">
      <Drama className="tone-ok" />
      <strong>Serving at</strong>
      <code className="grow truncate">{url}</code>
      <HostSelect />
      <CopySnippet snippet={snippet.data} />
      <Button icon={Square} onClick={() => attempt(engine.stopMock({ session }))}>
        Stop
      </Button>
    </section>
  );
}
