import { describe, expect, test } from 'vitest';
import { RULES } from '../../../src-main/analysis/rules/rule-list';
import { addHostFindings } from '../../../src-main/workflows/probe/host-findings';
import { findingsIn, rulesOf } from '../../support/findings';
import { appCases } from './app-cases';
import { gatewayCases } from './gateway-cases';
import { httpCases } from './http-cases';
import { messageCases } from './message-cases';
import { modernCases } from './modern-cases';
import { httpProbeCases, probeCases } from './probe-cases';
import { errorCases, requirementCases } from './requirement-cases';
import { contentCases, schemaCases } from './schema-cases';
import { skillCases } from './skill-cases';
import { vettingCases } from './vetting-cases';
import { streamCases } from './stream-cases';

const CASES = {
  ...streamCases,
  ...modernCases,
  ...messageCases,
  ...schemaCases,
  ...contentCases,
  ...vettingCases,
  ...appCases,
  ...skillCases,
  ...httpCases,
  ...gatewayCases,
  ...probeCases,
  ...httpProbeCases,
  ...errorCases,
  ...requirementCases,
};

describe.each(RULES.map(({ id }) => id))('%s', (id) => {
  const setting =
    id in httpCases || id in gatewayCases || id in httpProbeCases || id in errorCases
      ? { transport: 'http', source: 'client' }
      : {};

  const checked = async (script) => {
    const findings = await findingsIn(script, setting);
    if (id === 'host-rejection') await addHostFindings(findings);
    return findings;
  };

  test('fires', async () => {
    expect(CASES[id].fires).not.toEqual([]);
    for (const [script, says, others = []] of CASES[id].fires) {
      const findings = await checked(script);
      const messages = findings.list().flatMap(({ rule, message }) => (rule === id ? message : []));
      expect.soft(messages.join('\n')).toContain(says);
      expect.soft(rulesOf(findings).toSorted(), says).toEqual([id, ...others].toSorted());
    }
  });

  test('stays silent', async () => {
    expect(CASES[id].silent).not.toEqual([]);
    for (const script of CASES[id].silent) expect.soft((await checked(script)).list()).toEqual([]);
  });
});
