import { messageOf } from '@shared/format';
import { EyeOff, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Notice';

const SUGGESTIONS_SHOWN = 50;

interface RulesProps {
  rules: string[];
  suggested: string[];
  onClose: () => void;
}

function RulesDialog({ rules, suggested, onClose }: RulesProps): ReactNode {
  const { id: session } = useSession();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState('');
  const [problem, setProblem] = useState<string>();
  const change = (what: { add?: string[]; remove?: string }, then?: () => void): void => {
    setProblem(undefined);
    // The button that was pressed is about to go.
    input.current?.focus();
    engine.changeIgnored({ session, ...what }).then(then, (error: unknown) => setProblem(messageOf(error)));
  };
  const shown = suggested.slice(0, SUGGESTIONS_SHOWN);
  return (
    <Dialog title="Ignored paths" onClose={onClose} footer={<Button onClick={onClose}>Done</Button>}>
      <p className="muted">
        These are saved with the recording. A name before the colon keeps a path to that tool, prompt,
        resource or method.
      </p>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          change({ add: [typed] }, () => setTyped(''));
        }}
      >
        <input
          ref={input}
          className="input mono grow"
          aria-label="Path to ignore"
          placeholder="$..created_at, or search:$.result.items[*].score"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" icon={Plus}>
          Add
        </Button>
      </form>
      <Problem text={problem} />
      {shown.length > 0 && (
        <div className="row">
          <h3 className="grow">These look like times or random ids</h3>
          <Button onClick={() => change({ add: shown })}>Ignore all</Button>
        </div>
      )}
      {shown.map((rule) => (
        <div key={rule} className="row">
          <code className="grow rule">{rule}</code>
          <IconButton icon={Plus} label={`Ignore ${rule}`} onClick={() => change({ add: [rule] })} />
        </div>
      ))}
      {rules.length > 0 && <h3>Ignored</h3>}
      {rules.map((rule) => (
        <div key={rule} className="row">
          <code className="grow rule">{rule}</code>
          <IconButton icon={Trash2} label={`Remove ${rule}`} onClick={() => change({ remove: rule })} />
        </div>
      ))}
    </Dialog>
  );
}

/** The button that opens the recording's ignored paths. */
export function IgnoredPaths({ suggested = [] }: { suggested?: string[] }): ReactNode {
  const { id: session } = useSession();
  const { data: rules = [] } = useEngine('ignoredPaths', { session }, { topic: `replay:${session}` });
  const [open, setOpen] = useState(false);
  useCommand('ignoredPaths', () => setOpen(true));
  return (
    <>
      <Button variant="quiet" icon={EyeOff} title="Ignored paths" onClick={() => setOpen(true)}>
        Ignored
        {suggested.length > 0 ? (
          <Badge tone="accent">{suggested.length} suggested</Badge>
        ) : (
          rules.length > 0 && <Badge>{rules.length}</Badge>
        )}
      </Button>
      {open && <RulesDialog rules={rules} suggested={suggested} onClose={() => setOpen(false)} />}
    </>
  );
}
