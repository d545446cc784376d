import { type SavedCall, savedCallSchema } from '@shared/api/edit-loop';
import { formatPath, type JsonPath } from '@shared/json/text';
import { parseArguments, type JsonObject } from '@shared/json/values';
import { z } from 'zod';
import { JsonFile } from '../../platform/storage/json-file';

const file = new JsonFile('calls.json', 1);

function callsIn({ calls = [] }: JsonObject): SavedCall[] {
  const { data, error } = z.array(savedCallSchema).safeParse(calls);
  if (data) return data;
  const [{ path = [], message = '' } = {}] = error.issues;
  throw new Error(
    `${file.path}, ${formatPath(['calls', ...(path as JsonPath)])}: ${message}. Fix or remove that call.`,
  );
}

const positionOf = (calls: SavedCall[], { server, name }: Pick<SavedCall, 'server' | 'name'>): number =>
  calls.findIndex((call) => call.server === server && call.name === name);

export async function listCalls(): Promise<SavedCall[]> {
  return callsIn(await file.read());
}

export async function saveCall(call: SavedCall): Promise<void> {
  parseArguments(call.arguments);
  // The position -1 appends.
  await file.update((content) => [[['calls', positionOf(callsIn(content), call)], call]]);
}

export async function removeCall(call: Pick<SavedCall, 'server' | 'name'>): Promise<void> {
  await file.update((content) => {
    const position = positionOf(callsIn(content), call);
    return position === -1 ? [] : [[['calls'], (content.calls as unknown[]).toSpliced(position, 1)]];
  });
}

export async function moveCalls(from: string, to: string): Promise<void> {
  await file.update((content) =>
    callsIn(content).flatMap(({ server }, position) =>
      server === from ? [[['calls', position, 'server'], to]] : [],
    ),
  );
}
