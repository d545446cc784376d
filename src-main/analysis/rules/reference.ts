import { FAMILIES } from './rule-list';

const INTRODUCTION = `# Findings

<!-- Made from the rules in src-main/analysis/rules by \`npm run docs:findings\`. Change the rules, not this page. -->

These are the rules by which Wirelens checks both sides of a connection. [Checks and diagnosis](checks.md) says where their findings show.

- An **error** breaks a MUST of the specification, or leaves the connection unable to work.
- A **warning** breaks a SHOULD, or is known to break hosts.
- **Info** is advice.

Each rule has the severity of its most severe case. A milder case is reported as milder. The ids do not change.`;

const escaped = (text: string): string => text.replace(/[\\_*<[]/g, '\\$&');

/** The text of docs/findings.md. */
export function referencePage(): string {
  const families = FAMILIES.map(({ name, rules }) => [
    `## ${name}`,
    ...rules.map(
      ({ id, severity, title, why, fix, spec }) =>
        `### \`${id}\`\n\n**${escaped(title)}** (${severity}). ${escaped(why)} [Specification](${spec})\n\nFix: ${escaped(fix)}`,
    ),
  ]);
  return `${[INTRODUCTION, ...families.flat()].join('\n\n')}\n`;
}
