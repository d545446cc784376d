import { annotate } from '../../recording/store/annotations';
import type { Recording } from '../../recording/store/recording';

export function saveIgnored(recording: Recording, paths: string[]): void {
  const unique = [...new Set(paths)];
  if (unique.join('\n') !== recording.annotations.ignoredPaths.join('\n'))
    annotate(recording, { type: 'ignore', paths: unique });
}
