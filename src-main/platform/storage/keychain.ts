import type { AsyncEntry } from '@napi-rs/keyring';

export const isKeychainOff = (): boolean => process.env.WIRELENS_KEYCHAIN === 'off';

/** Undefined where the OS keychain is absent, locked or turned off, or refuses. */
export async function inKeychain<Result>(
  account: string,
  act: (entry: AsyncEntry) => Promise<Result>,
): Promise<Result | undefined> {
  if (isKeychainOff()) return undefined;
  try {
    const keyring = await import('@napi-rs/keyring');
    // Left to itself the library falls back to Linux's kernel keyring, which forgets at a reboot.
    return await act(new keyring.AsyncEntry('Wirelens', account, { linux: { store: 'secret-service' } }));
  } catch {
    return undefined;
  }
}

export async function readKeychain(account: string): Promise<string | undefined> {
  return (await inKeychain(account, (entry) => entry.getPassword())) ?? undefined;
}
