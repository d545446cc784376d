// What a tap or a mock did to one call, for the detail pane.
import type { InterceptStep } from '@shared/api/intercept';
import { clip } from '@shared/format';
import { visible } from '@shared/visible';
import { flowOf } from '../../recording/flows/flows';
import { textOf } from '../../recording/store/payload';
import type { Recording } from '../../recording/store/recording';
import { compareFrames } from './frames';

const DIFFERENCES_SHOWN = 3;
const LONGEST_SENTENCE = 500;

export function interceptSteps(recording: Recording, seq: number, count: number): InterceptStep[] {
  return (flowOf(recording, seq)?.interceptions ?? []).slice(0, count).map((step) => {
    const frame = step.to && recording.read(step.frame);
    // What goes back to a frame's own sender is a response to it, and no copy of it.
    const diff =
      frame?.type === 'frame' && frame.from !== step.to
        ? compareFrames(textOf(frame), textOf(step))
        : undefined;
    return {
      seq: step.seq,
      frame: step.frame,
      message: visible(clip(step.message, LONGEST_SENTENCE)),
      rule: step.rule && visible(clip(step.rule, LONGEST_SENTENCE)),
      to: step.to,
      changes: diff && {
        differences: diff.differences.slice(0, DIFFERENCES_SHOWN),
        count: diff.differenceCount,
      },
    };
  });
}
