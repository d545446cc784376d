import type { ListedRecording } from '@shared/api/recordings';
import { formatBytes, formatCount, messageOf, plural } from '@shared/format';
import { CircleAlert, Ellipsis, FileClock, Pin, StickyNote } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { formatMoment } from '../../ui/dates';
import { Dialog } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { LongName } from '../../ui/LongName';
import { Menu } from '../../ui/Menu';
import { Notice } from '../../ui/Notice';
import { useOneTabStop } from '../../ui/use-one-tab-stop';
import { actionsOn } from './actions';

const FIRST_SHOWN = 100;

export const pinnedFirst = (items: ListedRecording[]): ListedRecording[] =>
  items.toSorted((a, b) => Number(b.pinned) - Number(a.pinned));

interface RowProps {
  item: ListedRecording;
  onOpen: () => void;
  report: (action: Promise<unknown>) => void;
}

function Row({ item, onOpen, report }: RowProps): ReactNode {
  const { title, failed, server, source, started, size, errors, notes, pinned, live, problem, path } = item;
  const actions = actionsOn(
    { ...item, name: title, deletable: !live, unreadable: problem !== undefined },
    report,
  );
  return (
    <tr>
      <td>
        <div className="row">
          <button type="button" className="link row" title={problem ?? path} onClick={onOpen}>
            <LongName name={title} />
          </button>
          {failed && <Badge tone="error">failed</Badge>}
          {pinned && <Pin className="muted" role="img" aria-label="pinned" />}
          {notes > 0 && <StickyNote className="muted" role="img" aria-label={plural(notes, 'note')} />}
          {live && <Badge tone="ok">live</Badge>}
          {problem ? <Badge tone="error">unreadable</Badge> : source !== 'client' && <Badge>{source}</Badge>}
        </div>
      </td>
      <td className="truncate">{server}</td>
      <td>{formatMoment(started)}</td>
      <td className="figure">{formatBytes(size)}</td>
      <td className={`figure ${errors ? 'tone-error' : 'muted'}`}>
        {errors === undefined ? !problem && !live && '…' : formatCount(errors)}
      </td>
      <td>
        <Menu label={`Actions for ${title}`} icon={Ellipsis} items={Object.values(actions)} />
      </td>
    </tr>
  );
}

export function LibraryDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data, error } = useEngine('library', {}, { topic: 'recordings' });
  const { data: settings, error: unsettled } = useEngine('settings', {}, { topic: 'settings' });
  const [query, setQuery] = useState('');
  const [shown, setShown] = useState(FIRST_SHOWN);
  const [failure, setFailure] = useState<string>();
  const oneTabStop = useOneTabStop();
  const report = (action: Promise<unknown>): void => {
    setFailure(undefined);
    action.catch((cause: unknown) => setFailure(messageOf(cause)));
  };

  const items = data?.items ?? [];
  const words = query.toLowerCase().split(/\s+/);
  const found = pinnedFirst(items).filter(({ title, server, source }) =>
    words.every((word) => `${title} ${server} ${source}`.toLowerCase().includes(word)),
  );
  const footer = (
    <p className="muted grow">
      {plural(items.length, 'recording')}, {formatBytes(items.reduce((sum, { size }) => sum + size, 0))}.{' '}
      {settings
        ? `Past ${Number((settings.retentionBytes / 2 ** 30).toPrecision(3))} GiB, the oldest that have no name, pin or note are deleted.`
        : unsettled}
    </p>
  );
  return (
    <Dialog title="Recordings" wide onClose={onClose} footer={footer}>
      <input
        type="search"
        className="input library-filter"
        aria-label="Filter recordings"
        placeholder="Filter by name, server or tool"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      {failure && (
        <Notice tone="error">
          <p role="alert">{failure}</p>
        </Notice>
      )}
      <div className="library-list">
        {error ? (
          <Empty icon={CircleAlert} title="The library cannot be read">
            {error}
          </Empty>
        ) : !data ? (
          <Empty title="Reading the library…" />
        ) : found.length === 0 ? (
          <Empty icon={FileClock} title={items.length > 0 ? 'No recording matches' : 'No recordings yet'}>
            {items.length === 0 && `Every connection is recorded into ${data.folder}`}
          </Empty>
        ) : (
          <table className="listing" aria-label="Recordings">
            <thead>
              <tr>
                <th>Name</th>
                <th style={{ width: '22%' }}>Server</th>
                <th style={{ width: 170 }}>Started</th>
                <th className="figure">Size</th>
                <th className="figure">Errors</th>
                <th style={{ width: 44 }}>
                  <span className="visually-hidden">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody {...oneTabStop}>
              {found.slice(0, shown).map((item) => (
                <Row
                  key={item.path}
                  item={item}
                  report={report}
                  onOpen={() => report(engine.openRecording({ path: item.path }).then(onClose))}
                />
              ))}
            </tbody>
          </table>
        )}
        {found.length > shown && (
          <button type="button" className="link padded" onClick={() => setShown(shown * 4)}>
            Show older
          </button>
        )}
      </div>
    </Dialog>
  );
}
