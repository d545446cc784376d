import type { RedactionPreview } from '@shared/api/export';
import { formatCount } from '@shared/format';
import { CircleAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fetched } from '../../core/use-engine';
import { Empty } from '../../ui/Empty';

const REASONS = { known: 'Known secret', key: 'Under the key', shape: 'Looks like', pattern: 'Your pattern' };

interface MaskPreviewProps {
  preview: Fetched<RedactionPreview>;
  /** The ids of the values that the user has unticked. */
  keep: string[];
  onKeep: (keep: string[]) => void;
}

export function MaskPreview({ preview: { data, error }, keep, onKeep }: MaskPreviewProps): ReactNode {
  if (error)
    return (
      <Empty icon={CircleAlert} title="There is no preview">
        <p role="alert">{error}</p>
      </Empty>
    );
  if (!data) return <Empty title="Looking for secrets…" />;
  if (data.masked.length === 0)
    return (
      <Empty icon={ShieldCheck} title="No secret was found">
        Names, addresses and other data stay as they are, unless a pattern of yours matches them.
      </Empty>
    );
  return (
    <table className="listing" aria-label="What will be masked">
      <thead>
        <tr>
          <th style={{ width: '34%' }}>Mask</th>
          <th>Why</th>
          <th className="figure">Places</th>
          <th className="figure">First in</th>
        </tr>
      </thead>
      <tbody>
        {data.masked.map(({ id, reason, label, hint, count, seq }) => (
          <tr key={id}>
            <td>
              <label className="row">
                <input
                  type="checkbox"
                  checked={!keep.includes(id)}
                  onChange={({ target }) =>
                    onKeep(target.checked ? keep.filter((other) => other !== id) : [...keep, id])
                  }
                />
                <code className="truncate">{hint}</code>
              </label>
            </td>
            <td className="truncate" title={label}>
              <span className="muted">{REASONS[reason]}</span> <code>{label}</code>
            </td>
            <td className="figure">{formatCount(count)}</td>
            <td className="figure muted">{seq && `#${seq}`}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
