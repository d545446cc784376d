import { messageOf } from '@shared/format';
import { Drama, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { CopySnippet, HostSelect, Snippet, useHost } from '../../widgets/host-config/Snippet';
import { Button } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Notice';

const WAYS = [
  { value: 'http', label: 'HTTP, from this window' },
  { value: 'stdio', label: 'stdio, started by the host' },
] as const;

function MockDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { id: session, name } = useSession();
  const [way, setWay] = useState<(typeof WAYS)[number]['value']>('http');
  const [port, setPort] = useState('');
  const [timing, setTiming] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [isStarting, setStarting] = useState(false);
  const { host } = useHost();
  const snippet = useEngine('mockSnippet', way === 'stdio' ? { session, host, timing } : undefined, {
    keepPrevious: true,
  });

  const start = (): void => {
    if (isStarting) return;
    if (!/^\d*$/.test(port.trim()) || Number(port) > 65_535)
      return setProblem('The port has to be a number up to 65535, or empty.');
    setStarting(true);
    engine.startMock({ session, port: Number(port), timing }).then(onClose, (error: unknown) => {
      setStarting(false);
      setProblem(messageOf(error));
    });
  };
  const footer =
    way === 'http' ? (
      <Button variant="primary" icon={Play} aria-disabled={isStarting} onClick={start}>
        Start the mock
      </Button>
    ) : (
      <CopySnippet snippet={snippet.data} variant="primary" />
    );
  return (
    <Dialog title={`Mock ${name}`} onClose={onClose} footer={footer}>
      <p className="muted">
        A mock gives any host the responses in this recording. The real server is not started.
      </p>
      <div className="row">
        <Segmented label="Transport" value={way} options={WAYS} onChange={setWay} />
      </div>
      <label className="row">
        <input type="checkbox" checked={timing} onChange={(event) => setTiming(event.target.checked)} />
        Keep the recorded delays
      </label>
      {way === 'http' && (
        <label className="row">
          Port on 127.0.0.1
          <input
            className="input mono"
            data-autofocus
            inputMode="numeric"
            size={16}
            placeholder="any free one"
            value={port}
            onChange={(event) => setPort(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && start()}
          />
        </label>
      )}
      {way === 'stdio' && (
        <label className="row">
          Host <HostSelect />
        </label>
      )}
      {way === 'http' && <Problem text={problem} />}
      <Snippet
        snippet={snippet}
        lead="Add this to the host’s configuration. Once it runs, it is listed under Taps."
      />
    </Dialog>
  );
}

export function MockButton(): ReactNode {
  const isOffered = useSession().source !== 'mock';
  const [isOpen, setOpen] = useState(false);
  const open = (): void => setOpen(true);
  useCommand('mock', isOffered && open);
  if (!isOffered) return null;
  return (
    <>
      <Button icon={Drama} title="Serve this recording to a host" onClick={open}>
        Mock
      </Button>
      {isOpen && <MockDialog onClose={() => setOpen(false)} />}
    </>
  );
}
