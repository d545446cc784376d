import './edit-loop.css';
import type { Shell, SnippetForm } from '@shared/api/edit-loop';
import { clip } from '@shared/format';
import { CodeXml, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Button, IconButton } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Dialog } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';

const LONGEST_SHOWN = 20_000;
const FORMS: { value: SnippetForm; label: string }[] = [
  { value: 'wirelens', label: 'wirelens' },
  { value: 'curl', label: 'curl' },
  { value: 'json-rpc', label: 'JSON-RPC' },
  { value: 'typescript', label: 'TypeScript' },
  { value: 'python', label: 'Python' },
];
const SHELLS: { value: Shell; label: string }[] = [
  { value: 'posix', label: 'bash, zsh' },
  { value: 'powershell', label: 'PowerShell 7' },
];

const useChoice = create<{ form: SnippetForm; shell: Shell }>(() => ({
  form: 'wirelens',
  shell: navigator.userAgent.includes('Windows') ? 'powershell' : 'posix',
}));

interface CallProps {
  tool: string;
  args: string;
}

function CopyDialog({ tool, args, onClose }: CallProps & { onClose: () => void }): ReactNode {
  const { id: session, live, transport } = useSession();
  const { form: chosen, shell } = useChoice();
  const forms = FORMS.filter(({ value }) => value !== 'curl' || transport === 'http');
  const form = forms.some(({ value }) => value === chosen) ? chosen : 'wirelens';
  const [withSecrets, setWithSecrets] = useState(false);
  const request = { session, tool, args, form, shell, withSecrets };
  const { data, error } = useEngine('callSnippet', request, { keepPrevious: true });
  const copy = async (): Promise<void> => {
    await engine.copyText({ text: (await engine.callSnippet(request)).text });
    onClose();
  };
  const variables = data?.variables ?? [];
  const footer = (
    <>
      {live && (withSecrets || variables.length > 0) && (
        <label className="row grow">
          <input
            type="checkbox"
            checked={withSecrets}
            onChange={({ target }) => setWithSecrets(target.checked)}
          />
          Write out the secret values
        </label>
      )}
      <Button
        variant="primary"
        icon={Copy}
        data-autofocus
        aria-disabled={error !== undefined}
        onClick={() => error ?? attempt(copy())}
      >
        Copy
      </Button>
    </>
  );
  return (
    <Dialog title={`Copy the call to ${tool}`} wide onClose={onClose} footer={footer}>
      <div className="row">
        <Segmented
          label="Copy as"
          value={form}
          options={forms}
          onChange={(next) => useChoice.setState({ form: next })}
        />
        <span className="grow" />
        {(form === 'wirelens' || form === 'curl') && (
          <Segmented
            label="Shell"
            value={shell}
            options={SHELLS}
            onChange={(next) => useChoice.setState({ shell: next })}
          />
        )}
      </div>
      <div className="snippet">
        {error ? (
          <Empty title="It cannot be copied this way">
            <p role="alert">{error}</p>
          </Empty>
        ) : (
          <pre className="code-box" role="region" aria-label="Code" tabIndex={0}>
            {data && clip(data.text, LONGEST_SHOWN)}
          </pre>
        )}
        {variables.length > 0 && (
          <Notice tone="info">It reads its secrets from the environment: set {variables.join(', ')}.</Notice>
        )}
        {data?.notes.map((note) => (
          <Notice key={note} tone="warning">
            {note}
          </Notice>
        ))}
      </div>
    </Dialog>
  );
}

export function CopyCall({ tool, args }: CallProps): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('copyCall', () => setOpen(true));
  return (
    <>
      <IconButton
        icon={CodeXml}
        label="Copy as a command or code"
        caption="Copy as"
        onClick={() => setOpen(true)}
      />
      {open && <CopyDialog tool={tool} args={args.trim() || '{}'} onClose={() => setOpen(false)} />}
    </>
  );
}
