import { asArray, asString, dig, type JsonObject } from '@shared/json/values';

export const textBlocks = (result: JsonObject): string[] =>
  asArray(result.content).flatMap((block) =>
    dig(block, 'type') === 'text' ? (asString(dig(block, 'text')) ?? []) : [],
  );
