import { MASK, maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { Notice } from '../../ui/Notice';

/** Says so if saving these servers would put a secret in a file. */
export function SecretsNote({ servers }: { servers: ServerConfig[] }): ReactNode {
  const hasSecrets = JSON.stringify(servers.map(maskServer)).includes(MASK);
  const { data: file } = useEngine('secretsFile', hasSecrets ? {} : undefined);
  return (
    file && (
      <Notice tone="info">
        <p>
          No keychain is available, so secret values are saved unencrypted in <code>{file}</code>, which only
          you can read.
        </p>
      </Notice>
    )
  );
}
