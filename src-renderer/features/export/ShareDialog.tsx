import type { ExportFormat } from '@shared/api/export';
import { filterProblem } from '@shared/filter/parse';
import { messageOf, plural } from '@shared/format';
import { maskUrl } from '@shared/masking';
import { Save, Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { useSettled } from '../../ui/use-settled';
import { MaskPreview } from './MaskPreview';

const TYPING_MS = 400;
const FORMATS: Record<ExportFormat, { label: string; about: string; isReport?: true }> = {
  wirelens: { label: 'Recording', about: 'Opens in Wirelens, with your notes.' },
  md: { label: 'Markdown', about: 'Calls, stderr and findings, for a bug tracker.', isReport: true },
  html: { label: 'HTML', about: 'One page that opens offline, without Wirelens.', isReport: true },
  har: { label: 'HAR', about: 'The HTTP exchanges, for a browser’s network panel.' },
  otlp: { label: 'OTLP', about: 'Spans for Jaeger or Tempo, without arguments or results.' },
  test: { label: 'Test', about: 'The calls as a test file. Secrets always become variables.' },
};

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

function headersOf(line: string): Record<string, string> {
  if (line.trim() === '') return {};
  const [, name, value = ''] = /^([^:]+):(.*)$/.exec(line) ?? [];
  if (!name) throw new Error('Write the header as Name: value.');
  return { [name]: value };
}

export function ShareDialog({ session, onClose }: { session: string; onClose: () => void }): ReactNode {
  const { data: formats = ['wirelens'] } = useEngine('exportFormats', { session });
  const { data: settings, error: unsettled } = useEngine('settings', {});
  const [format, setFormat] = useState<ExportFormat>('wirelens');
  const [redact, setRedact] = useState(true);
  const [typed, setTyped] = useState<{ patterns?: string; url?: string; header?: string; filter?: string }>(
    {},
  );
  const [keepPaths, setKeepPaths] = useState(false);
  const [keep, setKeep] = useState<string[]>([]);
  const [outcome, setOutcome] = useState<{ busy?: boolean; text?: string; failed?: boolean }>({});

  const saved = settings?.redactPatterns.join('\n') ?? (unsettled && '');
  const patterns = typed.patterns ?? saved ?? '';
  const url = typed.url ?? settings?.collectorUrl ?? '';
  const previewed = useSettled(typed.patterns, TYPING_MS) ?? saved;
  const preview = useEngine(
    'redactionPreview',
    redact && previewed !== undefined ? { session, patterns: linesOf(previewed) } : undefined,
  );
  const redaction = redact ? { patterns: linesOf(patterns), keep, keepPaths } : undefined;
  const filter = FORMATS[format].isReport && (typed.filter ?? '');

  const run = (job: () => Promise<string | undefined>): void => {
    if (outcome.busy) return;
    setOutcome({ busy: true, text: 'Exporting…' });
    job().then(
      (text) => setOutcome({ text }),
      (error: unknown) => setOutcome({ text: messageOf(error), failed: true }),
    );
  };
  const remember = (collectorUrl?: string): Promise<unknown> =>
    engine.changeSettings({ change: { redactPatterns: redaction?.patterns, collectorUrl } }).catch(() => {});
  const save = async (): Promise<string | undefined> => {
    const problem = filterProblem(filter ?? '');
    if (problem) throw new Error(problem);
    const path = await engine.exportToFile({ session, format, redaction, filter });
    if (path) await remember();
    return path && `Saved as ${path}`;
  };
  const send = async (): Promise<string> => {
    const spans = await engine.exportToCollector({
      session,
      url: url.trim(),
      headers: headersOf(typed.header ?? ''),
      redaction,
    });
    await remember(maskUrl(url) === url ? url.trim() : undefined);
    return `Sent ${plural(spans, 'span')}.`;
  };

  const footer = (
    <>
      <p role="status" className={`grow strip-text ${outcome.failed ? 'tone-error' : 'muted'}`}>
        {outcome.text}
      </p>
      {format === 'otlp' && (
        <Button icon={Send} aria-disabled={outcome.busy} onClick={() => run(send)}>
          Send to the collector
        </Button>
      )}
      <Button variant="primary" icon={Save} aria-disabled={outcome.busy} onClick={() => run(save)}>
        Save…
      </Button>
    </>
  );
  return (
    <Dialog title="Share the recording" wide onClose={onClose} footer={footer}>
      <div className="share-choices">
        <span>Format</span>
        <div className="row">
          <Segmented
            label="Format"
            value={format}
            options={formats.map((value) => ({ value, label: FORMATS[value].label }))}
            onChange={setFormat}
          />
          <span className="muted truncate">{FORMATS[format].about}</span>
        </div>
        {filter !== undefined && (
          <>
            <span>Filter</span>
            <input
              className="input mono"
              aria-label="Filter"
              placeholder="Everything, or a filter as in the log, such as is:error"
              spellCheck={false}
              value={filter}
              onChange={({ target }) => setTyped({ ...typed, filter: target.value })}
            />
          </>
        )}
        {format === 'otlp' && (
          <>
            <span>Collector</span>
            <div className="row">
              <input
                className="input mono grow"
                aria-label="Collector URL"
                spellCheck={false}
                value={url}
                onChange={({ target }) => setTyped({ ...typed, url: target.value })}
              />
              <input
                className="input mono grow"
                aria-label="Collector header"
                placeholder="Authorization: Bearer … (optional)"
                spellCheck={false}
                value={typed.header ?? ''}
                onChange={({ target }) => setTyped({ ...typed, header: target.value })}
              />
            </div>
          </>
        )}
        <span>Secrets</span>
        <label className="row">
          <input type="checkbox" checked={redact} onChange={({ target }) => setRedact(target.checked)} />
          Mask known secrets, secret-looking keys and tokens, wherever they appear
        </label>
        {redact && (
          <>
            <span>Paths</span>
            <label className="row">
              <input
                type="checkbox"
                checked={!keepPaths}
                onChange={({ target }) => setKeepPaths(!target.checked)}
              />
              Leave your home directory and the working directory out of paths
            </label>
            <span>Your patterns</span>
            <textarea
              className="input mono"
              aria-label="Your patterns"
              placeholder="Regular expressions, one to a line, such as \w+@example\.com"
              spellCheck={false}
              value={patterns}
              onChange={({ target }) => setTyped({ ...typed, patterns: target.value })}
            />
          </>
        )}
      </div>
      {redact ? (
        <div className="share-preview">
          <MaskPreview preview={preview} keep={keep} onKeep={setKeep} />
        </div>
      ) : (
        <Notice tone="warning">
          Arguments, results and stderr go out exactly as they were, with any secret in them.
        </Notice>
      )}
      {preview.data?.notices.map((notice) => (
        <Notice key={notice} tone="info">
          {notice}
        </Notice>
      ))}
    </Dialog>
  );
}
