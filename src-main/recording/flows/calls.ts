import type { CallView } from '@shared/api/calls';
import type { Recording } from '../store/recording';
import { Flow } from './flow';

export function callView(
  recording: Recording,
  root: number,
): { answer: CallView['response']; message?: string } {
  const { responsePlace, interruption } = new Flow(recording, root);
  return { answer: responsePlace, message: interruption?.message };
}
