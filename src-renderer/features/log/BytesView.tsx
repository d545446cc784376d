import type { DetailPart } from '@shared/api/log';
import { formatCount, plural } from '@shared/format';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';

interface BytesViewProps {
  part: DetailPart;
  parts: DetailPart[];
  onPart: (part: DetailPart) => void;
}

const FORMS = [
  { value: 'text', label: 'Text' },
  { value: 'hex', label: 'Hex' },
] as const;

export function BytesView({ part, parts, onPart }: BytesViewProps): ReactNode {
  const { id: session } = useSession();
  const { seq } = part;
  const [as, setAs] = useState<'text' | 'hex'>('text');
  const [turned, setTurned] = useState({ seq, page: 0 });
  const page = turned.seq === seq ? turned.page : 0;
  const { data, error } = useEngine('recordBytes', { session, seq, page, as }, { keepPrevious: true });
  if (error) return <Empty title="The record could not be read">{error}</Empty>;
  if (!data) return null;
  const { size, pageSize, invalidAt } = data;
  const pages = Math.ceil(size / pageSize);
  const turnTo = (wanted: number): void => setTurned({ seq, page: Math.min(Math.max(wanted, 0), pages - 1) });

  return (
    <>
      <div className="row log-bytes-bar">
        {parts.length > 1 && (
          <Segmented
            label="Frame"
            value={part.label}
            options={parts.map(({ label }) => ({ value: label, label }))}
            onChange={(label) => onPart(parts.find((other) => other.label === label) ?? part)}
          />
        )}
        <Segmented label="Show bytes as" value={as} options={FORMS} onChange={setAs} />
        <span className="muted">{plural(size, 'byte')}</span>
        {pages > 1 && (
          <span className="row">
            <IconButton
              icon={ChevronLeft}
              label="Previous page"
              aria-disabled={page === 0}
              onClick={() => turnTo(page - 1)}
            />
            <input
              className="input mono"
              type="number"
              aria-label="Page"
              value={page + 1}
              onChange={({ target }) => turnTo(Math.trunc(Number(target.value)) - 1)}
            />
            <span className="muted">of {formatCount(pages)}</span>
            <IconButton
              icon={ChevronRight}
              label="Next page"
              aria-disabled={page === pages - 1}
              onClick={() => turnTo(page + 1)}
            />
          </span>
        )}
      </div>
      {invalidAt !== undefined && (
        <div className="log-notes">
          <Notice tone="error">
            <p>
              The byte at offset {invalidAt} (0x{invalidAt.toString(16)}) is not valid UTF-8.{' '}
              <button
                type="button"
                className="link"
                onClick={() => {
                  setAs('hex');
                  turnTo(Math.floor(invalidAt / pageSize));
                }}
              >
                Show in hex
              </button>
            </p>
          </Notice>
        </div>
      )}
      <div className="log-editor">
        <pre key={data.offset} className={`log-text ${as}`} tabIndex={0}>
          {data.text}
        </pre>
      </div>
    </>
  );
}
