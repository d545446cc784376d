import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exceptionLine } from '@shared/stack-trace';

const PYTHON =
  'Traceback (most recent call last):\n  File "/srv/a.py", line 3, in <module>\n    fetch()\n    ~~~~~^^\n';

test.each([
  ['Python', `${PYTHON}KeyError: 'sku'\nShutting down`, "KeyError: 'sku'"],
  ['a Python class of any name', `${PYTHON}httpx.ReadTimeout`, 'httpx.ReadTimeout'],
  [
    'chained Python',
    `${PYTHON}KeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\n${PYTHON}OSError: gone`,
    'OSError: gone',
  ],
  [
    'a Python exception group',
    [
      '  + Exception Group Traceback (most recent call last):',
      '  |   File "/srv/a.py", line 9, in run',
      '  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)',
      '  +-+---------------- 1 ----------------',
      '    | Traceback (most recent call last):',
      '    |   File "/srv/a.py", line 4, in work',
      '    |     raise Busy("later")',
      '    | shop.Busy: later',
      '    +------------------------------------',
    ].join('\n'),
    'shop.Busy: later',
  ],
  [
    'Node',
    "/srv/a.js:1\nthrow new TypeError('no');\n^\n\nTypeError: no\n    at main (/srv/a.js:1:7) {\n  innerError: 1\n}\n\nNode.js v22.1.0",
    'TypeError: no',
  ],
  [
    'Node with a code',
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod'\n    at resolve (node:internal/esm:1:1)",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod'",
  ],
  [
    'Java',
    'Exception in thread "main" java.lang.RuntimeException: wrapped\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: closed\r\n\t... 3 more',
    'java.io.IOException: closed',
  ],
  [
    'Go',
    'panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/srv/main.go:8 +0x1d\nexit status 2',
    'panic: assignment to entry in nil map',
  ],
  [
    'Rust',
    "thread 'main' panicked at src/main.rs:2:5:\nno key\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
    "thread 'main' panicked at src/main.rs:2:5: no key",
  ],
  [
    'older Rust',
    "thread 'main' panicked at 'no key', src/main.rs:2:5\nnote: run",
    "thread 'main' panicked at 'no key', src/main.rs:2:5",
  ],
  ['a log without a trace', 'INFO: started\nErrors: 0\nno Error: here', undefined],
])('the exception of %s', (_, trace, expected) => {
  expect(exceptionLine(trace.split('\n'))).toBe(expected);
});

test('whatever is logged before a trace does not change its exception', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (noise) => {
      expect(exceptionLine([...noise, ...`${PYTHON}shop.Busy: later`.split('\n')])).toBe('shop.Busy: later');
    }),
    { seed: 1 },
  );
});
