// One line on stderr that changes while a command runs. Only a terminal gets it.
import { clip } from '@shared/format';

export function showStatus(line: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\u001b[K${clip(line, (stderr.columns || 80) - 1)}`);
}

export const clearStatus = (): void => showStatus('');
