import type { ReactNode } from 'react';
import { useSession } from '../../core/session-context';
import { draftKey, useDraft } from '../../widgets/catalog/drafts';
import { CatalogLayout } from '../../widgets/catalog/CatalogLayout';
import { CatalogList } from '../../widgets/catalog/CatalogList';
import { useCalls, useIsEdited } from '../../widgets/catalog/use-calls';
import { useCatalog } from '../../widgets/catalog/use-catalog';
import { ResultPane } from '../../widgets/result/ResultPane';
import { PromptForm } from './PromptForm';

export function PromptsPane(): ReactNode {
  const catalog = useCatalog('prompts');
  const prompt = catalog.selected;
  const calls = useCalls('prompts/get', prompt?.item.key);
  const draft = useDraft(draftKey(useSession().name, 'prompts', prompt?.item.key ?? ''));
  const edited = useIsEdited(draft, calls.shown);
  return (
    <CatalogLayout
      list={<CatalogList catalog={catalog} />}
      form={prompt && <PromptForm key={prompt.id} prompt={prompt} calls={calls} />}
      result={
        prompt && <ResultPane call={calls.shown} edited={edited} hint="Get the prompt to see its messages." />
      }
    />
  );
}
