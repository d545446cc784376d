import type { CallView } from '@shared/api/calls';
import { textAt } from '@shared/json/text';
import { type ReactNode, useMemo } from 'react';
import type { Entry } from '../../widgets/catalog/entries';
import { useDefinition } from '../../widgets/catalog/use-catalog';
import { ResultPane } from '../../widgets/result/ResultPane';

export function ToolResult({ tool, call }: { tool: Entry; call?: CallView }): ReactNode {
  const { text } = useDefinition(tool);
  const outputSchema = useMemo(() => text && textAt(text, ['outputSchema']), [text]);
  return (
    <ResultPane
      call={call}
      outputSchema={outputSchema === 'null' ? undefined : outputSchema}
      hint="Call the tool to see what it answers."
    />
  );
}
