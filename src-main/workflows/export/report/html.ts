// A whole session as one page.
import { stripVTControlCharacters } from 'node:util';
import { clip, formatDuration, plural } from '@shared/format';
import { isOpeningMethod } from '@shared/protocol-versions';
import { handshakeOf } from '../../../analysis/present/handshake';
import { gistOfResponse } from '../../../analysis/log/gist';
import type { Flow } from '../../../recording/flows/flow';
import { excerpt } from '../excerpt';
import { type Content, html } from '../html/html';
import { badge, codeBlock, facts, page, section, table } from '../html/page';
import { contentOf, durationOf, OUTCOME_WORDS, repeatCommand, stderrOf, titleOf } from './call';
import type { ReportedFinding } from './findings';
import { htmlLog, LOG_SCRIPT, LOG_STYLES } from './html-log';
import { MADE_BY, type Report } from './report';

const MOST = { calls: 100, failures: 10, stderrLines: 40, findings: 200, characters: 4000 };

type Link = (seq?: number) => Content;

const code = (text = ''): Content => html`<code>${clip(text, 1000)}</code>`;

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
  const { recording, responsePlace, interruption } = call;
  const said = responsePlace && gistOfResponse(recording.arrival(responsePlace.seq)?.parsed?.json ?? '');
  const stderr = stderrOf(call).map((line) => stripVTControlCharacters(contentOf(line)).trimEnd());
  const last = stderr.slice(-MOST.stderrLines);
  const { command, notes } = repeatCommand(call);
  const block = (label: string, text?: string, most = MOST.characters): Content =>
    text && [html`<p class="muted">${label}</p>`, codeBlock(excerpt(text, most))];
  return html`<article>
    <h3>${badge(...OUTCOME_WORDS[call.outcome])} ${code(titleOf(call))} ${link(call.seq)}</h3>
    ${block('Message', said || interruption?.message)}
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
  const calls = report.calls.filter(({ method }) => !isOpeningMethod(method));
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
    badge(...OUTCOME_WORDS[call.outcome]),
    html`<span class="figure">${durationOf(call)}</span>`,
    link(call.seq),
    link(call.responsePlace?.seq),
  ]);
  const body = [
    facts(report.facts.map(([label, value]) => [label, code(value)])),
    html`<ul class="muted">
      ${notes.map((note) => note && html`<li>${note}</li>`)}
    </ul>`,
    failure &&
      section('The connection failed', [
        html`<p class="error">${clip(failure.message, MOST.characters)}</p>`,
        failure.evidence && codeBlock(excerpt(failure.evidence.join('\n'), MOST.characters)),
        html`<p>${failure.advice}</p>`,
      ]),
    failed.length > 0 &&
      section(
        'Failed calls',
        failed.slice(0, MOST.failures).map((call) => failureCard(call, link)),
      ),
    section(
      'Findings',
      findings.length > 0
        ? findings.slice(0, MOST.findings).map((finding) => findingCard(finding, link))
        : html`<p>None in these records.</p>`,
    ),
    listed.length > 0 &&
      section('Calls', table(['Call', 'Outcome', 'Took', 'Request', 'Response'], callRows)),
    steps.length > 0 && section('Handshake', table(['Record', 'From', 'Step', 'Detail', 'Took'], steps)),
    section('Log', log.markup),
  ];
  return page({
    title,
    subtitle: `An MCP session, as ${MADE_BY} reports it`,
    body,
    styles: LOG_STYLES,
    script: LOG_SCRIPT,
  });
}
