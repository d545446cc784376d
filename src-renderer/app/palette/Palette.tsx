import './commands.css';
import type { WorkspaceView } from '@shared/api/workspace';
import { clip, formatCount, messageOf } from '@shared/format';
import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { attempt } from '../../core/problems';
import { useModal } from '../../ui/Dialog';
import { LongName } from '../../ui/LongName';
import { useCombobox } from '../../ui/use-combobox';
import { PALETTE_SOURCES, type PaletteItem } from './palette-items';
import { rank, type Searchable, searchable } from './rank';

const MOST_SHOWN = 60;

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
  const modal = useModal(onClose);
  // Read once, so that the rows do not move under the user's hands.
  const [loading] = useState(() => load(workspace));
  const [loaded, setLoaded] = useState<Loaded>();
  const [typed, setTyped] = useState('');
  const matches = useMemo(() => rank(loaded?.items ?? [], typed), [loaded, typed]);
  const shown = matches.slice(0, MOST_SHOWN);

  const onLoaded = useEffectEvent(setLoaded);
  useEffect(() => void loading.then((all) => onLoaded(all)), [loading]);

  const choose = (item: PaletteItem | undefined): void => {
    if (!item) return;
    flushSync(onClose);
    attempt(Promise.resolve().then(item.run));
  };
  const { active, activate, move, fieldProps, listProps, optionProps } = useCombobox(shown, choose, 0);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (move(event) || event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    // A quick typist is there before the items are.
    void loading.then(({ items }) => choose(rank(items, typed)[active]));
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
          {...fieldProps}
          placeholder="A command, server, tool, resource, prompt or recording"
          spellCheck={false}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            activate(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div {...listProps} aria-label="Matches" className="scroll" hidden={shown.length === 0}>
        {shown.map((item, position) => (
          <div key={position} className="row" {...optionProps(item, position)}>
            <LongName name={clip(item.label, 200)} />{' '}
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
