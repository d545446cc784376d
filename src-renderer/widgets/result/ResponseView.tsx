import type { CallView } from '@shared/api/calls';
import type { ResultView } from '@shared/api/results';
import { plural } from '@shared/format';
import { LIMITS } from '@shared/limits';
import { type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { PageToOpen } from './PageToOpen';
import { useSession } from '../../core/session-context';
import { Segmented } from '../../ui/Choices';
import { Notice } from '../../ui/Notice';
import { BlockView } from './BlockView';
import { FrameContext, JsonPartView, ShowMore } from './parts';
import { OutputVerdict } from './OutputVerdict';
import { ResultHeading } from './ResultHeading';

type View = 'content' | 'structured' | 'raw';
const LABELS: Record<View, string> = { content: 'Content', structured: 'Structured', raw: 'Raw' };

/** The views that have something to show, the one to start on first. */
function viewsOf(result: ResultView): View[] {
  const hasContent = result.blocks.length > 0 || result.error !== undefined;
  if (result.structured) return hasContent ? ['content', 'structured', 'raw'] : ['structured', 'raw'];
  return result.problem && !hasContent ? ['raw'] : ['content', 'raw'];
}

function Content({ result }: { result: ResultView }): ReactNode {
  const { error, pages, description, blocks, omitted } = result;
  return (
    <>
      {error && (
        <Notice tone="error" title={`JSON-RPC error ${error.code}`}>
          <pre>{error.message}</pre>
        </Notice>
      )}
      {pages.length > 0 && <strong>The server asks you to open a page, then try again.</strong>}
      {pages.map((page, position) => (
        <PageToOpen key={position} {...page} />
      ))}
      {error?.data && <JsonPartView json={error.data} />}
      {description && <p className="muted">{description}</p>}
      {blocks.map((block, position) => (
        <BlockView key={position} block={block} />
      ))}
      {blocks.length === 0 && !error && <p className="muted">The result is empty.</p>}
      {omitted > 0 && (
        <p className="muted">
          {plural(omitted, 'more block')} not shown. <ShowMore />
        </p>
      )}
    </>
  );
}

interface ResponseViewProps {
  call: CallView;
  answer: NonNullable<CallView['response']>;
  outputSchema?: string;
}

export function ResponseView({ call, answer: { seq, path }, outputSchema }: ResponseViewProps): ReactNode {
  const { id: session } = useSession();
  const [scale, setScale] = useState(1);
  const [chosen, setChosen] = useState<View>();
  const input = { session, seq, path, method: call.method, scale };
  const { data: result, error } = useEngine('result', input, { keepPrevious: true });
  const views = result ? viewsOf(result) : [];
  const view = chosen ?? views[0];
  const showMore = scale < LIMITS.resultScale ? (): void => setScale(scale * 4) : undefined;
  const caching = [
    result?.ttlMs && `ttlMs ${result.ttlMs}`,
    result?.cacheScope && `cacheScope ${result.cacheScope}`,
  ].filter(Boolean);

  return (
    <FrameContext value={{ session, seq, showMore }}>
      <ResultHeading call={call}>
        {view && views.length > 1 && (
          <Segmented
            label="Show"
            value={view}
            options={views.map((value) => ({ value, label: LABELS[value] }))}
            onChange={setChosen}
          />
        )}
      </ResultHeading>
      <div className="scroll stack result-body" tabIndex={0}>
        {error && <Notice tone="error">{error}</Notice>}
        {result?.isError && <Notice tone="error" title="The tool reported an error (isError)" />}
        {result?.problem && <Notice tone="warning">{result.problem}</Notice>}
        {result && outputSchema !== undefined && !result.isError && !result.error && (
          <OutputVerdict session={session} seq={seq} path={path} schema={outputSchema} />
        )}
        {result && view === 'content' && <Content result={result} />}
        {result?.structured && view === 'structured' && <JsonPartView json={result.structured} />}
        {result && view === 'raw' && <JsonPartView json={result.raw} />}
        {caching.length > 0 && <p className="muted result-note">{caching.join(' · ')}</p>}
      </div>
    </FrameContext>
  );
}
