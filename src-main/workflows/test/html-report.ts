import { formatDuration } from '@shared/format';
import { coverageLines, type TestResult, type TestRun, testsSummary } from '@shared/test-results';
import { excerpt } from '../export/excerpt';
import { type Html, html } from '../export/html/html';
import { badge, codeBlock, page, section, table, type Tone } from '../export/html/page';
import { failureLines, failuresOf } from './failure-text';

const TONES: Record<string, Tone> = { passed: 'ok', failed: 'error', error: 'error', stopped: 'warning' };
const MOST_SHOWN = 20_000;
const STYLES = `summary { cursor: pointer } summary h3 { display: inline; margin: 0 6px }
table { table-layout: fixed; margin-top: 6px } th:first-child { width: 90px } th:nth-child(n + 3) { width: 70px }`;

export function testsHtml({ tests, coverage, durationMs }: TestRun): string {
  const files = [...new Set(tests.map(({ file }) => file))];
  return page({
    title: 'Test results',
    subtitle: `${testsSummary(tests)}, in ${formatDuration(durationMs)}`,
    styles: STYLES,
    body: [
      files.map((file) => section(file, tests.filter((test) => test.file === file).map(testHtml))),
      section(
        'Coverage',
        coverageLines(coverage).map((line) => html`<p>${line}</p>`),
      ),
    ],
  });
}

function testHtml(test: TestResult): Html {
  const rows = test.steps.map(({ status, title, cleanup, line, durationMs, skipReason }) => [
    badge(status, TONES[status]),
    html`${cleanup && 'cleanup: '}<code>${title}</code> <span class="muted">${skipReason}</span>`,
    line,
    durationMs === undefined ? '' : formatDuration(durationMs),
  ]);
  const failures = failuresOf(test).map((failure) =>
    codeBlock(excerpt(failureLines(failure).join('\n'), MOST_SHOWN)),
  );
  return html`<article>
    <details ${test.status !== 'passed' && 'open'}>
      <summary>
        ${badge(test.status, TONES[test.status])}
        <h3>${test.name}</h3>
        <span class="muted">${formatDuration(test.durationMs)}</span>
      </summary>
      ${table(['Result', 'Step', 'Line', 'Time'], rows)} ${failures}
    </details>
  </article>`;
}
