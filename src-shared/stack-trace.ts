// Finds what went wrong among the lines of a Python, Node, Java, Go or Rust stack trace.

const LONGEST_LINE = 500;
/** Python draws this beside the members of an exception group. */
const GROUP_MARGIN = /^\s*\| /;
const PYTHON_FRAME = /^\s+File ".*", line \d+/;
const OTHER_FRAME = /^\s+(at \S|\S+\.go:\d+)/;
/** Python's classes have any name, so this counts only after a frame. */
const PYTHON_EXCEPTION = /^[A-Za-z_][\w.<>]*(: |$)/;
const LEAD_IN = /^(Uncaught |Caused by: |Exception in thread ".*?" |Unhandled exception\. )/;
const EXCEPTION = /^([\w$]+\.)*([A-Z][\w$]*)?(Error|Exception)( \[\w+\])?(: |$)/;
const GO_PANIC = /^(panic|fatal error): /;
const RUST_PANIC = /^thread '.*' (\(\d+\) )?panicked at /;

export function isStackFrame(line: string): boolean {
  const text = line.replace(GROUP_MARGIN, '');
  return PYTHON_FRAME.test(text) || OTHER_FRAME.test(text);
}

/** The line that names the last exception or panic, which in Java is the root cause. */
export function exceptionLine(lines: string[]): string | undefined {
  let found: string | undefined;
  let inPythonFrames = false;
  for (const [position, whole] of lines.entries()) {
    const line = whole.slice(0, LONGEST_LINE).replace(GROUP_MARGIN, '').trimEnd();
    const bare = line.trimStart().replace(LEAD_IN, '');
    if (RUST_PANIC.test(line)) {
      // Since Rust 1.73 the message is on the next line.
      const message = line.endsWith(':') ? lines[position + 1]?.slice(0, LONGEST_LINE).trim() : undefined;
      found = message ? `${line} ${message}` : line;
    } else if (GO_PANIC.test(line) || EXCEPTION.test(bare) || (inPythonFrames && PYTHON_EXCEPTION.test(line)))
      found = bare;
    inPythonFrames = PYTHON_FRAME.test(line) || (inPythonFrames && /^\s/.test(line));
  }
  return found;
}
