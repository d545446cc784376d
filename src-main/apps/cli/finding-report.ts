// Findings and the diagnosis, as they go to stderr while a command runs.
import type { DiagnosisStep } from '@shared/api/findings';
import type { Severity } from '@shared/findings';
import type { Findings } from '../../analysis/rules/findings';
import { RULES } from '../../analysis/rules/rule-list';
import { tableText } from './table';
import { type Style, warn } from './terminal';

const SHOWN_PER_RULE = 3;
const STEP_WORDS = { passed: 'ok', failed: 'FAILED', 'not-reached': '-' };

export const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };

/** Prints each new error and warning as it is found. Several connections can share `shown`, the count by rule. */
export function reportFindings(findings: Findings, shown = new Map<string, number>()): void {
  const fixes = new Set<string>();
  findings.onChange = (fresh) => {
    if (!fresh || fresh.severity === 'info') return;
    const { rule, severity, message, fix } = fresh;
    const earlier = shown.get(rule) ?? 0;
    shown.set(rule, earlier + 1);
    if (earlier === SHOWN_PER_RULE)
      warn(`There are more of ${rule}: wirelens check ${findings.recording.path}`, 'dim');
    if (earlier >= SHOWN_PER_RULE) return;
    warn(`finding (${severity}) ${rule}: ${message}`, SEVERITY_STYLES[severity]);
    if (earlier === 0) warn(`  Why: ${RULES.find(({ id }) => id === rule)?.why}`);
    if (!fixes.has(fix)) warn(`  Fix: ${fix}`);
    fixes.add(fix);
  };
}

export function reportSteps(steps: DiagnosisStep[]): void {
  const lines = tableText(steps.map(({ name, state, detail = '' }) => [STEP_WORDS[state], name, detail]));
  lines.forEach((line, position) => warn(line, steps[position]?.state === 'failed' ? 'red' : 'dim'));
}
