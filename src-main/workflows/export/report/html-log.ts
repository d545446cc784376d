// The log of the HTML report. Its rows open without a script; the filter needs one.
import { stripVTControlCharacters } from 'node:util';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/format';
import { indent } from '@shared/json/text';
import { holdsJson } from '@shared/json/values';
import { Matches } from '../../../analysis/log/matches';
import { summaryAt } from '../../../recording/store/summaries';
import { excerpt } from '../excerpt';
import { type Html, html } from '../html/html';
import { badge, codeBlock } from '../html/page';
import { contentOf, lossIn, recordsOf } from './call';
import type { Report } from './report';

const ROWS_AT_EACH_END = 1500;
/** The payloads share this many characters, which keeps a small session under 1 MB. */
const PAYLOAD_BUDGET = 300_000;
const PAYLOAD_LIMITS = [128_000, 64_000, 32_000, 16_000, 8000, 4000];
const LEAST_PAYLOAD_LIMIT = 2000;
const ARROWS: Record<string, string> = { client: '→', server: '←', stderr: '!' };

export interface HtmlLog {
  markup: Html;
  /** The records that have a row. */
  shown: Set<number>;
  notes: string[];
}

export function htmlLog({ recording, chosen, calls, findings }: Report): HtmlLog {
  const all = [...new Matches(recording, '').batches(Infinity)].flat();
  const asked = chosen && new Set([...chosen, ...calls.flatMap(recordsOf)]);
  const wanted = all.filter(({ seq }) => !asked || asked.has(seq));
  const flagged = new Map(findings.toReversed().map(({ seq, severity }) => [seq, severity]));
  const kept = wanted.filter(
    ({ seq }, at) => at < ROWS_AT_EACH_END || at >= wanted.length - ROWS_AT_EACH_END || flagged.has(seq),
  );
  const sizes = kept.map(({ seq }) => summaryAt(recording, seq)?.size ?? 0);
  const fits = (most: number): boolean =>
    sizes.reduce((sum, size) => sum + Math.min(size, most), 0) <= PAYLOAD_BUDGET;
  const limit = PAYLOAD_LIMITS.find(fits) ?? LEAST_PAYLOAD_LIMIT;
  let clipped = 0;

  const rows = kept.map((match) => {
    const { seq, t, source, title, summary, status, statusTone, duration, size, problem } = match.row();
    const record = recording.read(seq);
    const exact = record ? contentOf(record) : '';
    const content = record?.type === 'stderr' ? stripVTControlCharacters(exact) : exact;
    const indented = holdsJson(content) ? indent(content, limit + 1) : content;
    // Indentation must not cost a payload its end.
    const payload = excerpt(indented.length > limit && content.length <= limit ? content : indented, limit);
    if (payload.clipped) clipped++;
    const finding = flagged.get(seq);
    const note = recording.annotations.notes.get(seq);
    const isProblem = problem ?? finding ?? (statusTone === 'error' || statusTone === 'warning');
    const kinds = [record?.type, isProblem && 'problem'].filter(Boolean).join(' ');
    const measures = [duration !== undefined && formatDuration(duration), size && formatBytes(size)];
    const heading = [
      html`<span class="muted figure">${seq}</span>`,
      html`<span class="muted figure">${(t / 1000).toFixed(3)}</span>`,
      html`<span class="${source}" role="img" aria-label="${source}">${ARROWS[source] ?? '·'}</span>`,
      html`<span class="gist"><b class="${problem}">${title}</b> <code>${summary}</code></span>`,
      html`<span
        >${note && badge('note', 'info')} ${finding && badge('finding', finding)}
        ${status && badge(status, statusTone)}</span
      >`,
      html`<span class="muted figure">${measures.filter(Boolean).join(', ')}</span>`,
    ];
    const remarks = [record && lossIn(record), note && `Note: ${note}`].map(
      (text) => text && html`<p>${text}</p>`,
    );
    return html`<details id="r${seq}" data-kinds="${kinds}">
      <summary>${heading}</summary>
      ${remarks}${codeBlock(payload)}
    </details>`;
  });

  const notes = [
    kept.length < wanted.length &&
      `The log has the first and last ${formatCount(ROWS_AT_EACH_END)} records and those with a finding. Left out: ${plural(wanted.length - kept.length, 'record')}.`,
    clipped > 0 && `Clipped to ${formatCount(limit)} characters: ${plural(clipped, 'payload')}.`,
  ];
  const markup = html`<div id="filters" hidden>
      <input
        id="text"
        type="search"
        aria-label="Filter the log"
        placeholder="Filter by words, or -word to leave out"
      />
      <select id="kind" aria-label="Kind of record">
        <option value="">All records</option>
        <option value="frame">Frames</option>
        <option value="problem">Problems</option>
        <option value="stderr">stderr</option>
      </select>
      <span id="count" class="muted" role="status"></span>
    </div>
    <div id="log">${rows}</div>`;
  return {
    markup,
    shown: new Set(kept.map(({ seq }) => seq)),
    notes: notes.filter((note) => note !== false),
  };
}

export const LOG_STYLES = `
#filters { position: sticky; top: 0; display: flex; align-items: center; gap: 10px; padding: 8px 0; background: var(--background) }
#text { flex: 1; min-width: 0 }
#log details { border-bottom: 1px solid var(--line); scroll-margin-top: 56px }
#log summary { display: grid; grid-template-columns: 3em 4.5em 1em minmax(0, 1fr) auto 8.5em; gap: 10px; align-items: baseline; padding: 3px 4px; cursor: pointer }
#log summary:hover, #log [open] summary { background: var(--raised) }
.gist { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.gist b { font-weight: 600 }
.figure { font-size: 12px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
@media (width < 700px) {
  #log summary { grid-template-columns: 2.5em 1em minmax(0, 1fr) auto; gap: 6px }
  #log summary > :is(:nth-child(2), :last-child) { display: none }
}
`;

export const LOG_SCRIPT = `
const [filters, text, kind, count] = ['filters', 'text', 'kind', 'count'].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll('#log details')].map((row) => [row, row.textContent.toLowerCase()]);
function filter() {
  const words = text.value.toLowerCase().split(' ').filter((word) => word && word !== '-');
  for (const [row, content] of rows)
    row.hidden =
      !row.dataset.kinds.includes(kind.value) ||
      !words.every((word) => (word[0] === '-' ? !content.includes(word.slice(1)) : content.includes(word)));
  count.textContent = rows.filter(([row]) => !row.hidden).length + ' of ' + rows.length;
}
function reveal(hash) {
  const row = document.getElementById(hash.slice(1));
  if (!row?.dataset.kinds) return;
  if (row.hidden) text.value = kind.value = '';
  filter();
  row.open = true;
  row.scrollIntoView();
  row.firstElementChild.focus();
}
filters.hidden = false;
filters.addEventListener('input', filter);
addEventListener('click', ({ target }) => target.hash && setTimeout(reveal, 0, target.hash));
filter();
reveal(location.hash);
`;
