import type { Input } from '@shared/api';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { Notice } from '../../ui/Notice';

export function OutputVerdict(input: Input<'checkOutput'>): ReactNode {
  const { data, error } = useEngine('checkOutput', input);
  const unchecked = error ?? data?.unchecked;
  if (unchecked) return <p className="muted result-note">Not checked against outputSchema: {unchecked}</p>;
  if (!data) return <p className="muted result-note">Checking against outputSchema…</p>;
  const lines = [...data.problems, ...(data.warnings ?? [])];
  if (lines.length === 0)
    return (
      <p className="row tone-ok result-note">
        <Check /> Matches outputSchema
      </p>
    );
  return (
    <Notice
      tone="warning"
      title={
        data.problems.length > 0 ? 'Does not match outputSchema' : 'Matches outputSchema, except for a format'
      }
    >
      {lines.map((problem, position) => (
        <p key={position}>{problem}</p>
      ))}
    </Notice>
  );
}
