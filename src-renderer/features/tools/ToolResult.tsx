import type { CallView } from '@shared/api/calls';
import { textAt } from '@shared/json/text';
import { type ReactNode, useMemo } from 'react';
import { useSession } from '../../core/session-context';
import { draftKey, useDraft } from '../../widgets/catalog/drafts';
import { useIsEdited } from '../../widgets/catalog/use-calls';
import type { Entry } from '../../widgets/catalog/entries';
import { useDefinition } from '../../widgets/catalog/use-catalog';
import { ResultPane } from '../../widgets/result/ResultPane';

export function ToolResult({ tool, call }: { tool: Entry; call?: CallView }): ReactNode {
  const { text } = useDefinition(tool);
  const outputSchema = useMemo(() => text && textAt(text, ['outputSchema']), [text]);
  const edited = useIsEdited(useDraft(draftKey(useSession().name, 'tools', tool.item.key)), call);
  return (
    <ResultPane
      call={call}
      edited={edited}
      outputSchema={outputSchema === 'null' ? undefined : outputSchema}
      hint="Call the tool to see its result."
    />
  );
}
