import type { Failure } from '@shared/records';
import { diagnosisSteps } from '../connect/diagnosis/steps';
import type { Recording } from '../recording/store/recording';
import type * as Public from './public';

export class ConnectError extends Error implements Public.ConnectError {
  override readonly name = 'ConnectError';
  readonly diagnosis: Public.Diagnosis;
  readonly recordingPath: string;

  constructor(failure: Failure, recording: Recording, { whileConnecting = false } = {}) {
    const { message, evidence = [], advice } = failure;
    super([message, ...evidence.map((item) => item.replace(/^/gm, '  ')), advice].filter(Boolean).join('\n'));
    const steps = whileConnecting ? diagnosisSteps(recording, failure) : [];
    this.diagnosis = { message, evidence, advice, steps };
    this.recordingPath = recording.path;
  }
}
