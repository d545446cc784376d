import { indent } from '@shared/json/text';
import { type ReactNode, useMemo } from 'react';
import { JsonEditor } from '../editor/JsonEditor';
import { Empty } from '../../ui/Empty';

/** An item as the server listed it. */
export function Definition({ text }: { text?: string }): ReactNode {
  const value = useMemo(() => text && indent(text), [text]);
  if (value === undefined) return <Empty title="The server does not list this" />;
  return (
    <div className="pane">
      <JsonEditor label="Definition" value={value} />
    </div>
  );
}
