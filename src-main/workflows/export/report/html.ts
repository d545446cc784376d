// A whole session as one page.
import { clip, formatDuration, plural } from '@shared/format';
import { isOpeningMethod } from '@shared/protocol-versions';
import { handshakeOf } from '../../../analysis/present/handshake';
import { excerpt } from '../excerpt';
import { type Content, html } from '../html/html';
import { badge, codeBlock, facts, page, section, table } from '../html/page';
import { durationOf, OUTCOME_WORDS, titleOf } from './call';
import type { ReportedFinding } from './findings';
import { htmlLog, LOG_SCRIPT, LOG_STYLES } from './html-log';
import { MADE_BY, type Report } from './report';

const MOST = { calls: 100, findings: 200, characters: 4000 };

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
    findings.length > MOST.findings &&
      `Left out: ${plural(findings.length - MOST.findings, 'more finding')}.`,
  ];
  const steps = handshake.steps.map(({ seq, from, label, detail, took, tone }) => [
    link(seq),
    from && html`<span class="${from}">${from}</span>`,
    html`<span class="${tone}">${clip(label, 300)}</span>`,
    code(detail),
    took !== undefined && formatDuration(took),
  ]);
  const callRows = listed.map((call) => [
    code(titleOf(call)),
    badge(...OUTCOME_WORDS[call.outcome]),
    durationOf(call),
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
    section(
      'Findings',
      findings.length > 0
        ? findings.slice(0, MOST.findings).map((finding) => findingCard(finding, link))
        : html`<p>None in these records.</p>`,
    ),
    listed.length > 0 &&
      section('Calls', table(['Call', 'Outcome', 'Time', 'Request', 'Response'], callRows)),
    steps.length > 0 && section('Handshake', table(['Record', 'From', 'Step', 'Detail', 'Time'], steps)),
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
