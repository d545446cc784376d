import { messageOf, plural } from '@shared/format';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { useHostChoice } from '../../core/host-choice';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Notice';

type Progress = Record<string, { text: string; failed?: boolean }>;

/** Says what will be started, and starts nothing until it is told to. */
export function RunHosts({ onClose }: { onClose: () => void }): ReactNode {
  const choice = useHostChoice();
  const { data, error } = useEngine('installedHosts', {});
  const [progress, setProgress] = useState<Progress>({});
  const [running, setRunning] = useState(false);
  // Closing the dialog lets the host that is running finish, and starts no other.
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  const hosts = data?.hosts ?? [];
  const run = async (): Promise<void> => {
    if (running) return;
    setRunning(true);
    for (const { id } of hosts) {
      if (!isOpen.current) return;
      setProgress((before) => ({ ...before, [id]: { text: 'Running…' } }));
      const outcome = await engine.runHost({ ...choice, host: id }).then(
        () => ({ text: 'Done. Its column now shows what it sent.' }),
        (failure: unknown) => ({ text: messageOf(failure), failed: true }),
      );
      setProgress((before) => ({ ...before, [id]: outcome }));
    }
    setRunning(false);
  };
  const footer = (
    <>
      <span className="grow" />
      <Button data-autofocus onClick={onClose}>
        Close
      </Button>
      {hosts.length > 0 && (
        <Button variant="primary" aria-disabled={running} onClick={() => void run()}>
          Start {plural(hosts.length, 'host')}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title="Run my installed hosts" onClose={onClose} footer={footer}>
      <Problem text={error} />
      {data && (
        <p className="host-plan">
          {hosts.length > 0
            ? data.plan
            : 'None of Claude Code, Codex, Gemini CLI and opencode is on the PATH. For a copy elsewhere, use wirelens hosts --live --host-command.'}
        </p>
      )}
      <div role="status" className="stack">
        {hosts.map(
          ({ id, label }) =>
            progress[id] && (
              <p key={id} className={`host-plan ${progress[id].failed ? 'tone-error' : ''}`}>
                <strong>{label}</strong> {progress[id].text}
              </p>
            ),
        )}
      </div>
    </Dialog>
  );
}
