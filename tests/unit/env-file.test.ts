import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvFile } from '../../src-main/connect/transports/process/env-file';
import { tempFile } from '../support/temp';

const read = (text: string) => readEnvFile(tempFile('.env', text), '.');
function faults(text: string) {
  try {
    return read(text);
  } catch (error: any) {
    return error.failure.evidence.join();
  }
}

test.each([
  ['A=1\n \t\nB=2\n   # why\nEMPTY= \nC=3', { A: '1', B: '2', EMPTY: '', C: '3' }],
  ['\uFEFFexport A = 1 # why\r\nB="a#b" # why\rC=\n', { A: '1', B: 'a#b', C: '' }],
  ['PEM="one\n# two\nX=3"\nB=\'$x\'', { PEM: 'one\n# two\nX=3', B: '$x' }],
  ['A="{"k":"v"}"\nB="C:\\dir\\"\nC="x"', { A: '{"k":"v"}', B: 'C:\\dir\\', C: 'x' }],
])('%j gives %j', (text, expected) => {
  expect(read(text)).toEqual(expected);
});

test.each([
  ['A=1\nhunter2\nB=2', 'Line 2 is not NAME=value.'],
  ['set A=hunter2', 'Line 1 is not NAME=value.'],
  ['A:\nB=2', 'Line 1 is not NAME=value.'],
  ['A=hunter2#1', 'Line 1: # would cut A short.'],
  ['A="hunter2\nB="2"', 'Line 1: the quote that starts A does not close'],
])('%j is refused by its line, without its value', (text, fault) => {
  expect(faults(text)).toContain(fault);
  expect(faults(text)).not.toContain('hunter2');
});

test('a file is refused, or each of its variables is set or lies in a quoted value', () => {
  const value = fc.string({ unit: fc.constantFrom(...'a "\'#\\\n=:'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(value, { maxLength: 4 }), (values) => {
      const env = faults(values.map((text, at) => `V${at}=${text}`).join('\n'));
      if (typeof env === 'string') return;
      for (const at of values.keys())
        expect(`V${at}` in env || Object.values(env).join().includes(`\nV${at}=`)).toBe(true);
    }),
    { seed: 5, numRuns: 500 },
  );
});
