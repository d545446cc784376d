// The authorization settings as the server editor holds them.
import type { AuthorizationSettings } from '@shared/authorization-settings';

export interface AuthorizationDraft extends Omit<AuthorizationSettings, 'params' | 'waitSeconds'> {
  params: string[][];
  waitSeconds: string;
}

export function loginDraftOf({
  params = {},
  waitSeconds,
  ...rest
}: AuthorizationSettings = {}): AuthorizationDraft {
  // With no method a token decides, and the editor has to show the field that it is in.
  const method = rest.method ?? (rest.token ? 'token' : undefined);
  return { ...rest, method, params: Object.entries(params), waitSeconds: String(waitSeconds ?? '') };
}

export function usesToken({ method }: AuthorizationDraft): boolean {
  return method === 'token' || method === 'jwt-bearer' || method === 'enterprise';
}

/** Throws an Error that names the field at fault. Undefined if nothing is set. */
export function loginSettingsOf(
  draft: AuthorizationDraft,
  params?: Record<string, string>,
): AuthorizationSettings | undefined {
  const waitSeconds = draft.waitSeconds.trim() ? Number(draft.waitSeconds) : undefined;
  if (waitSeconds !== undefined && !(waitSeconds > 0 && waitSeconds <= 86_400))
    throw new Error('Browser timeout must be a number of seconds above 0 and up to 86,400.');
  const token = usesToken(draft) ? draft.token : undefined;
  if (usesToken(draft) && !token?.trim()) throw new Error('This authorization method needs a token.');
  const set = Object.entries({ ...draft, token, params, waitSeconds })
    .map(([name, value]) => [name, typeof value === 'string' ? value.trim() : value])
    .filter(([, value]) => value !== undefined && value !== '');
  return set.length > 0 ? (Object.fromEntries(set) as AuthorizationSettings) : undefined;
}
