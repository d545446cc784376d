import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { OpenedRecording } from '../../src-main/recording/store/opened-recording';

/** What a later process finds in a recording. */
export async function readBack(path: string) {
  const recording = await OpenedRecording.read(path);
  const records: any[] = Array.from({ length: recording.index.count }, (_, slot) => recording.recordAt(slot));
  await recording.close();
  return { records, notices: recording.notices };
}

/** The numbers that raw-server.js gave its burst's notifications. */
export const burstNumbers = (records: any[]): number[] =>
  records.flatMap(({ text }) => /burst (\d+) of/.exec(text ?? '')?.[1] ?? []).map(Number);

const firstGap = (numbers: number[]) => numbers.findIndex((number, at) => number !== at + 1);

export function expectGapless(records: any[]): void {
  expect(firstGap(records.map(({ seq }) => seq))).toBe(-1);
  expect(firstGap(burstNumbers(records))).toBe(-1);
}

export const payloadBytes = ({ text, base64 }: any): Buffer =>
  base64 ? Buffer.from(base64, 'base64') : Buffer.from(text ?? '');

/** An orphan that nobody has reaped yet is dead too. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  if (process.platform === 'win32') return true;
  return /^[^Z]/.test(
    spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim(),
  );
}
