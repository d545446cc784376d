import type { ReactNode } from 'react';
import { Badge } from '../../ui/Badge';
import type { Mark } from './entries';

export function Marks({ marks }: { marks: Mark[] }): ReactNode {
  return marks.map((mark) => (
    <Badge key={mark.text} tone={mark.tone}>
      {mark.text}
    </Badge>
  ));
}
