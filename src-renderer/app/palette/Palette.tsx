import './commands.css';
import type { WorkspaceView } from '@shared/api/workspace';
import { clip, formatCount, messageOf } from '@shared/format';
import { Search } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { attempt } from '../../core/problems';
import { useModal } from '../../ui/Dialog';
import { PALETTE_SOURCES, type PaletteItem } from './palette-items';
import { rank, type Searchable, searchable } from './rank';

const MOST_SHOWN = 60;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

interface Loaded {
  items: Searchable<PaletteItem>[];
  problems: string[];
}

/** A source that fails does not hide the others. */
async function load(workspace: WorkspaceView): Promise<Loaded> {
  const outcomes = await Promise.allSettled(PALETTE_SOURCES.map(async (source) => source(workspace)));
  return {
    items: outcomes.flatMap((each) => (each.status === 'fulfilled' ? each.value.map(searchable) : [])),
    problems: outcomes.flatMap((each) => (each.status === 'rejected' ? messageOf(each.reason) : [])),
  };
}

export function Palette({
  workspace,
  onClose,
}: {
  workspace: WorkspaceView;
  onClose: () => void;
}): ReactNode {
  const id = useId();
  const modal = useModal(onClose);
  // Read once, so that the rows do not move under the user's hands.
  const [loading] = useState(() => load(workspace));
  const [loaded, setLoaded] = useState<Loaded>();
  const [typed, setTyped] = useState('');
  const [active, setActive] = useState(0);
  const matches = useMemo(() => rank(loaded?.items ?? [], typed), [loaded, typed]);
  const shown = matches.slice(0, MOST_SHOWN);

  const onLoaded = useEffectEvent(setLoaded);
  useEffect(() => void loading.then((all) => onLoaded(all)), [loading]);

  const choose = (item: PaletteItem | undefined): void => {
    if (!item) return;
    flushSync(onClose);
    attempt(Promise.resolve().then(item.run));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setActive(Math.max(0, Math.min(active + step, shown.length - 1)));
    // A quick typist is there before the items are.
    else void loading.then(({ items }) => choose(rank(items, typed)[active]));
  };

  return (
    <dialog {...modal} className="dialog palette" aria-label="Go to anything" closedby="any">
      <div className="toolbar">
        <Search className="muted" />
        <input
          role="combobox"
          className="input grow"
          aria-label="Go to anything"
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown[active] && `${id}-${active}`}
          placeholder="A command, server, tool, resource, prompt or recording"
          spellCheck={false}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id={id} role="listbox" aria-label="Matches" className="scroll" hidden={shown.length === 0}>
        {shown.map((item, position) => (
          <div
            key={position}
            id={`${id}-${position}`}
            role="option"
            className="row"
            aria-selected={position === active}
            ref={position === active ? (row) => void row?.scrollIntoView({ block: 'nearest' }) : undefined}
            onClick={() => choose(item)}
          >
            <span className="truncate">{clip(item.label, 200)}</span>{' '}
            <span className="muted truncate grow">{clip(item.detail ?? '', 200)}</span>{' '}
            {item.keys && <kbd>{item.keys}</kbd>} <small className="muted">{item.kind}</small>
          </div>
        ))}
      </div>
      <p role="status" className="muted">
        {!loaded && 'Loading…'}
        {loaded && matches.length === 0 && 'Nothing matches. '}
        {matches.length > MOST_SHOWN &&
          `${formatCount(matches.length - MOST_SHOWN)} more. Type to find them. `}
        {loaded?.problems.join(' ')}
      </p>
    </dialog>
  );
}
