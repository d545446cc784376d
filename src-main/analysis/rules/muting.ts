// Which rules the user has muted, by the server's name.
import { dig, textsIn, type JsonObject } from '@shared/json/values';
import { JsonFile } from '../../platform/storage/json-file';

const file = new JsonFile('muted-rules.json', 1);

const rulesIn = (content: JsonObject, server: string): string[] => textsIn(dig(content, 'servers', server));

export async function mutedRules(server: string): Promise<string[]> {
  return rulesIn(await file.read(), server);
}

/** Gives the server's muted rules as they are afterwards. */
export async function setMuted(server: string, rule: string, muted: boolean): Promise<string[]> {
  const content = await file.update((before) => {
    const others = rulesIn(before, server).filter((other) => other !== rule);
    return [[['servers', server], muted ? [...others, rule] : others]];
  });
  return rulesIn(content, server);
}
