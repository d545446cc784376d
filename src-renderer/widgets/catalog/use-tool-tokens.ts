import type { ListView } from '@shared/api/catalog';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';

/** By position in the list of tools. They come after the list, which does not wait for the tokenizer. */
export function useToolTokens(tools: ListView | undefined): (number | null)[] | undefined {
  const { id: session } = useSession();
  return useEngine('toolTokens', tools?.seq === undefined ? undefined : { session, seq: tools.seq }).data;
}
