import { type Completion, completeFilter } from '@shared/filter/complete';
import { filterProblem, MAX_QUERY_LENGTH } from '@shared/filter/parse';
import { visible } from '@shared/visible';
import { ListFilter, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { useCombobox } from '../../ui/use-combobox';
import { typeFilter, useLogSettings } from '../../core/log-settings';

/** Leaves room for the terms that the timeline strip adds. */
const MAX_TYPED_LENGTH = MAX_QUERY_LENGTH - 100;

export function FilterBox({ onEnter }: { onEnter: () => void }): ReactNode {
  const { id: session } = useSession();
  const { typed } = useLogSettings(session);
  const input = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState(0);
  const [open, setOpen] = useState(false);
  const seen = useEngine('logValues', open ? { session } : undefined).data;
  const completions = open ? completeFilter(typed, caret, seen) : [];
  const listed = completions.length > 0;
  const problem = listed ? undefined : filterProblem(typed);
  const { active, activate, move, fieldProps, listProps, optionProps } = useCombobox(completions, choose);

  useCommand('filterFrames', () => {
    input.current?.focus();
    input.current?.select();
  });

  function type(text: string, position: number): void {
    typeFilter(session, text);
    setCaret(position);
    activate(-1);
    // The list would hide the rows, so it opens by itself only inside a word.
    setOpen(/\S/.test(text.charAt(position - 1)));
  }
  function choose(completion: Completion): void {
    flushSync(() => type(completion.query, completion.caret));
    input.current?.setSelectionRange(completion.caret, completion.caret);
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    // Ctrl+Enter calls a tool from anywhere.
    if (event.ctrlKey || event.metaKey || event.nativeEvent.isComposing || move(event)) return;
    const chosen = completions[active];
    if (event.key === 'ArrowDown') {
      setOpen(true);
      activate(0);
    } else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) choose(chosen);
    else if (event.key === 'Enter' && !filterProblem(typed)) onEnter();
    else if (event.key === 'Enter' || (event.key === 'Escape' && listed)) setOpen(false);
    else if (event.key === 'Escape') type('', 0);
    else return;
    event.preventDefault();
  };

  return (
    <div className="log-filter grow">
      <ListFilter className="muted" />
      <input
        ref={input}
        className="input mono"
        role="combobox"
        aria-label="Filter frames"
        aria-autocomplete="list"
        aria-expanded={listed}
        {...fieldProps}
        aria-invalid={problem !== undefined}
        placeholder="Filter: text, is:error, duration>500ms"
        spellCheck={false}
        maxLength={MAX_TYPED_LENGTH}
        value={typed}
        onChange={({ target }) => type(target.value, target.selectionStart ?? 0)}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart ?? 0)}
        onClick={() => setOpen(typed === '')}
        onFocus={() => attempt(engine.prepareSearch({ session }))}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {typed && (
        <IconButton
          icon={X}
          label="Clear the filter"
          onClick={() => {
            type('', 0);
            input.current?.focus();
          }}
        />
      )}
      {listed && (
        <div {...listProps} className="log-popup" aria-label="Filter suggestions" tabIndex={-1}>
          {completions.map((completion, position) => (
            <div key={completion.label} {...optionProps(completion, position)}>
              <code className="truncate">{visible(completion.label)}</code>
              <span className="muted truncate grow">{completion.help}</span>
            </div>
          ))}
        </div>
      )}
      {problem && (
        <p className="log-popup log-filter-problem tone-error" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}
