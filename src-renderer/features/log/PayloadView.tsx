import type { DetailPart, RecordText } from '@shared/api/log';
import { Fragment, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { JsonText } from '../../widgets/result/JsonText';
import { engine } from '../../core/engine';
import { useLogSettings } from '../../core/log-settings';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { findingMarks, useFindingsAt } from '../../widgets/findings/record-findings';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';

const LONGEST_WITHOUT_EDITOR = 20_000;

function MarkedText({ text, hits }: RecordText): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    if (hits.length > 0) box.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
  }, [hits]);
  return (
    <pre ref={box} className="log-text" tabIndex={0}>
      {hits.map(({ start, end }, at) => (
        <Fragment key={start}>
          {text.slice(hits[at - 1]?.end ?? 0, start)}
          <mark className="search-hit">{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(hits.at(-1)?.end ?? 0)}
    </pre>
  );
}

export function PayloadView({ part, isPicked }: { part: DetailPart; isPicked: boolean }): ReactNode {
  const record = { session: useSession().id, seq: part.seq };
  const { filter } = useLogSettings(record.session);
  const { data, error } = useEngine('recordText', { ...record, filter }, { keepPrevious: true });
  const findings = useFindingsAt([part.seq]);
  const json = data?.language === 'json' && !data.clipped ? data.text : undefined;
  const marks = useMemo(() => (json ? findingMarks(json, findings) : []), [json, findings]);
  if (error) return <Empty title="The record could not be read">{error}</Empty>;
  if (!data) return null;
  // A finding says the same, and more.
  const notes = data.notes.filter(({ tone, quote }) => findings.length === 0 || tone === 'info' || quote);
  // Loading the editor stalls the page, which the first call of a session should not do.
  const isPlain =
    !isPicked && data.text.length <= LONGEST_WITHOUT_EDITOR && marks.length + data.hits.length === 0;
  const label = `${part.label} JSON`;
  return (
    <>
      {(notes.length > 0 || data.clipped) && (
        <div className="log-notes stack">
          {notes.map(({ tone, title, quote }) => (
            <Notice key={title} tone={tone} title={title}>
              {quote && <pre>{quote}</pre>}
            </Notice>
          ))}
          {data.clipped && (
            <Notice tone="info">
              <p>
                Only the start is shown here. Bytes has every page.{' '}
                <button type="button" className="link" onClick={() => attempt(engine.saveRecord(record))}>
                  Save the whole frame
                </button>
              </p>
            </Notice>
          )}
        </div>
      )}
      <div className="log-editor">
        {data.language !== 'json' ? (
          <MarkedText {...data} />
        ) : isPlain ? (
          <div className="log-text log-json" tabIndex={0} role="group" aria-label={label}>
            <JsonText text={data.text} />
          </div>
        ) : (
          <JsonEditor label={label} value={data.text} marks={marks} hits={data.hits} />
        )}
      </div>
    </>
  );
}
