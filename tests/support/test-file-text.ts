/** The step's own lines start at line 6. */
export const withStep = (...lines) =>
  `version: 1\nserver: { command: node }\ntests:\n- name: a\n  steps:\n  - ${lines.join('\n    ')}\n`;
export const withExpect = (line) => withStep('call: a', 'expect:', `  ${line}`);
