// JUnit XML, as CI systems read it.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '@shared/format';
import { unicodeEscape, visible } from '@shared/visible';
import { UsageError } from './errors';

export interface JunitCase {
  name: string;
  /** CI systems group by it. The suite's name by default. */
  className?: string;
  milliseconds?: number;
  /** `failure` is a wrong response, `error` is no response. A case without one passed. */
  problem?: { kind: 'failure' | 'error' | 'skipped'; message: string; details?: string };
  output?: string;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
}

/** What XML 1.0 cannot hold even as a reference, beside the control characters. */
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;

function escaped(text: string, keep = ''): string {
  return visible(text, keep)
    .replace(NOT_XML, unicodeEscape)
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${pairs.join('')}${content === '' ? '/>' : `>${content}</${name}>`}`;
}

const seconds = (milliseconds = 0): string => (milliseconds / 1000).toFixed(3);

export function junitXml({ name, cases }: JunitSuite): string {
  const count = (kind: string): number => cases.filter(({ problem }) => problem?.kind === kind).length;
  const totals = {
    name,
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    time: seconds(cases.reduce((sum, { milliseconds = 0 }) => sum + milliseconds, 0)),
  };
  const lines = cases.map(({ problem, output, ...test }) => {
    const verdict = problem
      ? element(problem.kind, { message: problem.message }, escaped(problem.details ?? '', '\n\t'))
      : '';
    return `    ${element(
      'testcase',
      { name: test.name, classname: test.className ?? name, time: seconds(test.milliseconds) },
      verdict + (output ? element('system-out', {}, escaped(output, '\n\t')) : ''),
    )}\n`;
  });
  const suite = element('testsuite', { ...totals, skipped: count('skipped') }, `\n${lines.join('')}  `);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, `\n  ${suite}\n`)}\n`;
}

/** Makes the file's folder if it is not there. */
export async function writeReport(path: string, kind: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (error) {
    throw new UsageError(`Cannot write the ${kind} report: ${messageOf(error)}`);
  }
}

export function writeJunit(path: string, suite: JunitSuite): Promise<void> {
  return writeReport(path, 'JUnit', junitXml(suite));
}
