// A whole session as one page.
import { clip, formatDuration, plural } from '@shared/format';
import { isHandshakeMethod } from '@shared/protocol-versions';
import { handshakeOf } from '../../../analysis/present/handshake';
import type { Flow } from '../../../recording/flows/flow';
import { excerpt } from '../excerpt';
import { type Content, html } from '../html/html';
import { badge, codeBlock, facts, page, type Part, sectionsWithContents, table } from '../html/page';
import {
  durationOf,
  exceptionIn,
  failureTextOf,
  headlinesOf,
  OUTCOME_WORDS,
  repeatCommand,
  stderrLinesOf,
  titleOf,
} from './call';
import type { ReportedFinding } from './findings';
import { htmlLog, LOG_SCRIPT, LOG_STYLES } from './html-log';
import { MADE_BY, type Report } from './report';

const MOST = { calls: 100, failures: 10, stderrLines: 40, findings: 200, characters: 4000 };

type Link = (seq?: number) => Content;

const code = (text = ''): Content => html`<code>${clip(text, 1000)}</code>`;

const headline = (text?: string): Content => text && html`<p class="error">${code(text)}</p>`;

function findingCard({ severity, message, fix, seq, count, info }: ReportedFinding, link: Link): Content {
  return html`<article>
    <h3>${badge(severity, severity)} ${info.title}</h3>
    <p>${clip(message, MOST.characters)}</p>
    <p><b>Fix:</b> ${clip(fix, MOST.characters)}</p>
    <p class="muted">
      ${code(info.id)} · record ${link(seq)}${count > 1 && `, ${count} times`} ·
      <a href="${info.spec}" rel="noreferrer">specification</a>
    </p>
  </article>`;
}

/** What a reader opens the report for: what was said, the stderr as one block, and how to repeat it. */
function failureCard(call: Flow, link: Link): Content {
  const said = failureTextOf(call);
  const headlines = headlinesOf(call);
  const stderr = stderrLinesOf(call);
  const last = stderr.slice(-MOST.stderrLines);
  const { command, notes } = repeatCommand(call);
  const block = (label: string, text?: string, most = MOST.characters): Content =>
    text && [html`<p class="muted">${label}</p>`, codeBlock(excerpt(text, most))];
  return html`<article>
    <h3>${badge(...OUTCOME_WORDS[call.outcome])} ${code(titleOf(call))} ${link(call.seq)}</h3>
    ${headlines.map(headline)} ${said?.trim() !== headlines[0] && block('Message', said)}
    ${block(last.length < stderr.length ? `stderr, the last ${last.length} of ${stderr.length} lines` : 'stderr', last.join('\n'))}
    ${block('To repeat it', command, Infinity)}
    <p class="muted">${notes.join(' ')}</p>
  </article>`;
}

export function htmlReport(report: Report): string {
  const { recording, title, failure, findings } = report;
  const log = htmlLog(report);
  const link: Link = (seq = 0) =>
    log.shown.has(seq) ? html`<a href="#r${seq}">#${seq}</a>` : seq > 0 && `#${seq}`;
  const handshake = handshakeOf(recording);
  const calls = report.calls.filter(({ method }) => !isHandshakeMethod(method));
  const failed = calls.filter(({ outcome }) => outcome !== 'ok');
  const listed = (calls.length > MOST.calls && failed.length > 0 ? failed : calls).slice(0, MOST.calls);
  const notes = [
    ...report.notes,
    ...log.notes,
    handshake.cut && 'The handshake had more steps than are shown.',
    listed.length < calls.length &&
      `The table has ${listed.length} of ${plural(calls.length, 'call')}${failed.length > 0 ? ', of those that did not succeed' : ''}.`,
    failed.length > MOST.failures &&
      `Of ${failed.length} failed calls, the first ${MOST.failures} are shown with their stderr.`,
    findings.length > MOST.findings &&
      `Left out: ${plural(findings.length - MOST.findings, 'more finding')}.`,
  ];
  const steps = handshake.steps.map(({ seq, from, label, detail, took, tone }) => [
    link(seq),
    from && html`<span class="${from}">${from}</span>`,
    html`<span class="${tone}">${clip(label, 300)}</span>`,
    code(detail),
    took !== undefined && html`<span class="figure">${formatDuration(took)}</span>`,
  ]);
  const callRows = listed.map((call) => [
    code(titleOf(call)),
    [
      badge(...OUTCOME_WORDS[call.outcome]),
      call.intercepted && html` <span class="muted">intercepted</span>`,
    ],
    html`<span class="figure">${durationOf(call)}</span>`,
    link(call.seq),
    link(call.responsePlace?.seq),
  ]);
  const parts: (Part | false | undefined)[] = [
    failure && {
      heading: 'The connection failed',
      content: [
        headline(exceptionIn(failure)),
        html`<p class="error">${clip(failure.message, MOST.characters)}</p>`,
        failure.evidence && codeBlock(excerpt(failure.evidence.join('\n'), MOST.characters)),
        html`<p>${failure.advice}</p>`,
      ],
    },
    failed.length > 0 && {
      heading: 'Failed calls',
      count: failed.length,
      content: failed.slice(0, MOST.failures).map((call) => failureCard(call, link)),
    },
    {
      heading: 'Findings',
      count: findings.length,
      content:
        findings.length > 0
          ? findings.slice(0, MOST.findings).map((finding) => findingCard(finding, link))
          : html`<p>None in these records.</p>`,
    },
    listed.length > 0 && {
      heading: 'Calls',
      count: calls.length,
      content: table(['Call', 'Outcome', 'Took', 'Request', 'Response'], callRows),
    },
    steps.length > 0 && {
      heading: 'Handshake',
      content: table(['Record', 'From', 'Step', 'Detail', 'Took'], steps),
    },
    { heading: 'Log', count: log.shown.size, content: log.markup },
  ];
  const body = [
    facts(report.facts.map(([label, value]) => [label, code(value)])),
    notes.map((note) => note && html`<p class="muted">${note}</p>`),
    sectionsWithContents(parts.flatMap((part) => part || [])),
  ];
  return page({
    title,
    subtitle: `An MCP session, as ${MADE_BY} reports it`,
    body,
    styles: LOG_STYLES,
    script: LOG_SCRIPT,
  });
}
