import { clip } from '@shared/format';
import { revealed } from '@shared/visible';
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Button, IconButton } from '../../ui/Button';
import { useSettled } from '../../ui/use-settled';
import { sendOnEnter, switchProps, useFieldKeys } from '../form/field-keys';
import { canComplete } from './abilities';

const TYPING_PAUSE_MS = 120;
const MOST_SUGGESTIONS = 100;

interface TextArgumentProps {
  name: string;
  description?: string;
  required?: boolean;
  /** Undefined is not sent, which differs from empty. */
  value?: string;
  onChange: (value: string | undefined) => void;
  /** The prompt or template to complete for, and its other arguments so far. */
  completion?: { kind: 'prompts' | 'templates'; key: string; context: Record<string, string> };
  /** Enter starts a new line, and does not send. */
  multiline?: boolean;
  /** A control beside the field. */
  children?: ReactNode;
}

/** A prompt's argument or a template's variable, with the server's suggestions. */
export function TextArgument(props: TextArgumentProps): ReactNode {
  const { name, description, required, value, onChange, completion, multiline, children } = props;
  const session = useSession();
  useFieldKeys(session.live);
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [suggesting, setSuggesting] = useState(false);
  const [active, setActive] = useState<number>();
  const typed = useSettled(value ?? '', TYPING_PAUSE_MS);
  const completes = completion !== undefined && canComplete(session);
  const { data, error } = useEngine(
    'complete',
    completes && suggesting
      ? { session: session.id, ...completion, argument: name, value: typed }
      : undefined,
  );
  const suggestions = data?.values.slice(0, MOST_SUGGESTIONS) ?? [];
  const open = suggestions.some((suggestion) => suggestion !== value);

  const change = (next: string | undefined, suggest: boolean): void => {
    onChange(next);
    setSuggesting(suggest);
    setActive(undefined);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const chosen = open && active !== undefined ? suggestions[active] : undefined;
    if (event.key === 'Enter' && chosen === undefined) {
      setSuggesting(false);
      if (!multiline) sendOnEnter(event);
      return;
    }
    if (!open) return;
    if (event.key === 'ArrowDown') setActive(((active ?? -1) + 1) % suggestions.length);
    else if (event.key === 'ArrowUp') setActive((active || suggestions.length) - 1);
    else if (event.key === 'Enter') change(chosen, false);
    else if (event.key === 'Escape') setSuggesting(false);
    else return;
    event.preventDefault();
  };

  return (
    <div className="text-argument">
      <label htmlFor={id} className="mono">
        {name}
        {required && (
          <span className="tone-error" aria-hidden>
            {' *'}
          </span>
        )}
      </label>
      <div className="row">
        <textarea
          ref={field}
          id={id}
          rows={1}
          dir="auto"
          className="input grow"
          spellCheck={false}
          readOnly={!session.live}
          aria-required={required}
          aria-describedby={description ? `${id}-about` : undefined}
          aria-autocomplete={completes ? 'list' : undefined}
          aria-controls={open ? `${id}-list` : undefined}
          aria-activedescendant={open && active !== undefined ? `${id}-${active}` : undefined}
          placeholder={value === undefined ? 'not sent' : 'empty'}
          value={value ?? ''}
          onChange={(event) => change(event.target.value, true)}
          onFocus={() => setSuggesting(true)}
          onBlur={() => setSuggesting(false)}
          onKeyDown={onKeyDown}
        />
        {children}
        {session.live && value !== undefined && (
          <IconButton
            icon={X}
            label={`Do not send ${name}`}
            {...switchProps('omitField', 'Do not send')}
            onClick={() => {
              field.current?.focus();
              change(undefined, false);
            }}
          />
        )}
        {session.live && value === undefined && (
          <Button
            variant="quiet"
            className="icon form-literal"
            aria-label={`Send ${name} empty`}
            {...switchProps('emptyField', 'Send empty')}
            onClick={() => {
              field.current?.focus();
              change('', false);
            }}
          >
            {'""'}
          </Button>
        )}
      </div>
      {open && (
        <div className="suggestions" onMouseDown={(event) => event.preventDefault()}>
          <div id={`${id}-list`} role="listbox" aria-label="Suggestions">
            {suggestions.map((suggestion, position) => (
              <div
                key={position}
                id={`${id}-${position}`}
                ref={
                  position === active ? (row) => void row?.scrollIntoView({ block: 'nearest' }) : undefined
                }
                role="option"
                aria-selected={position === active}
                className="truncate"
                onClick={() => change(suggestion, false)}
              >
                {clip(suggestion, 300)}
              </div>
            ))}
          </div>
          {data?.more && <p className="muted">The server has more. Keep typing.</p>}
        </div>
      )}
      {error && <p className="tone-warning">No suggestions: {error}</p>}
      {description && (
        <p id={`${id}-about`} className="muted" dir="auto">
          {clip(revealed(description), 2000)}
        </p>
      )}
    </div>
  );
}
