import type { CallView } from '@shared/api/calls';
import type { ResultView } from '@shared/api/results';
import { plural } from '@shared/format';
import { LIMITS } from '@shared/limits';
import { exceptionLine } from '@shared/stack-trace';
import { type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { PageToOpen } from './PageToOpen';
import { useSession } from '../../core/session-context';
import { type ResultViewSlot, Slot } from '../../core/slots';
import { Segmented } from '../../ui/Choices';
import { Notice } from '../../ui/Notice';
import { BlockView } from './BlockView';
import { FrameContext, JsonPartView, ShowMore } from './parts';
import { OutputVerdict } from './OutputVerdict';
import { Stderr } from './Stderr';

type View = 'content' | 'structured' | 'raw';
const LABELS: Record<View, string> = { content: 'Content', structured: 'Structured', raw: 'Raw' };

/** The views that have something to show, the one to start on first. */
function viewsOf(result: ResultView): View[] {
  const hasContent = result.blocks.length > 0 || result.error !== undefined;
  if (result.structured) return hasContent ? ['content', 'structured', 'raw'] : ['structured', 'raw'];
  return result.problem && !hasContent ? ['raw'] : ['content', 'raw'];
}

/** The exception's line, where an error's text is a stack trace. */
function Headline({ texts }: { texts: string[] }): ReactNode {
  const lines = texts.flatMap((text) => text.trim().split('\n'));
  const exception = lines.length > 1 && exceptionLine(lines);
  return exception && <strong>{exception}</strong>;
}

function Content({ result }: { result: ResultView }): ReactNode {
  const { error, pages, description, blocks, omitted } = result;
  return (
    <>
      {error && (
        <Notice tone="error" title={`JSON-RPC error ${error.code}`}>
          <Headline texts={[error.message]} />
          <pre dir="auto">{error.message}</pre>
        </Notice>
      )}
      {pages.length > 0 && <strong>URL elicitation required: open the page, then try again.</strong>}
      {pages.map((page, position) => (
        <PageToOpen key={position} {...page} />
      ))}
      {error?.data && <JsonPartView json={error.data} />}
      {description && (
        <p className="muted" dir="auto">
          {description}
        </p>
      )}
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
  response: NonNullable<CallView['response']>;
  outputSchema?: string;
  /** The further views that apply to the call. The pane itself shows one that lasts. */
  added: ResultViewSlot[];
  chosen?: string;
  onChoose: (view: string) => void;
}

export function ResponseView({
  call,
  response: { seq, path },
  outputSchema,
  added,
  chosen,
  onChoose,
}: ResponseViewProps): ReactNode {
  const { id: session } = useSession();
  const [scale, setScale] = useState(1);
  const input = { session, seq, path, method: call.method, scale };
  const { data: result, error } = useEngine('result', input, { keepPrevious: true });
  const optionsOf = (slots: ResultViewSlot[]): { value: string; label: string }[] =>
    slots.map(({ id, label }) => ({ value: id, label }));
  const options = result
    ? [
        ...optionsOf(added.filter(({ first }) => first)),
        ...viewsOf(result).map((value) => ({ value, label: LABELS[value] })),
        ...optionsOf(added.filter(({ first }) => !first)),
      ]
    : [];
  const view = (options.find(({ value }) => value === chosen) ?? options[0])?.value;
  const AddedView = added.find(({ id, lasts }) => id === view && !lasts)?.View;
  const showMore = scale < LIMITS.resultScale ? (): void => setScale(scale * 4) : undefined;
  const caching = [
    result?.ttlMs && `ttlMs ${result.ttlMs}`,
    result?.cacheScope && `cacheScope ${result.cacheScope}`,
  ].filter(Boolean);

  return (
    <FrameContext value={{ session, seq, showMore }}>
      {view && options.length > 1 && (
        <div className="result-views">
          <Segmented label="Show" value={view} options={options} onChange={onChoose} />
        </div>
      )}
      <div className="scroll stack result-body" tabIndex={0}>
        {error && <Notice tone="error">{error}</Notice>}
        {result?.isError && (
          <Notice tone="error" title="The tool reported an error (isError)">
            <Headline
              texts={result.blocks.flatMap((block) => (block.kind === 'text' ? block.text.text : []))}
            />
          </Notice>
        )}
        {result?.problem && <Notice tone="warning">{result.problem}</Notice>}
        {result && outputSchema !== undefined && !result.isError && !result.error && (
          <OutputVerdict session={session} seq={seq} path={path} schema={outputSchema} />
        )}
        <Slot name="resultSections" props={{ call }} />
        {AddedView && <AddedView call={call} />}
        {result && view === 'content' && <Content result={result} />}
        {result?.structured && view === 'structured' && <JsonPartView json={result.structured} />}
        {result && view === 'raw' && <JsonPartView json={result.raw} />}
        {caching.length > 0 && <p className="muted result-note">{caching.join(' · ')}</p>}
        {result && <Stderr call={call} />}
      </div>
    </FrameContext>
  );
}
