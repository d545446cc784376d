import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import tls, { type SecureContext } from 'node:tls';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { ConnectionError } from '../transport';

export type TlsSettings = NonNullable<ServerConfig['tls']>;

export interface TlsOptions {
  secureContext: SecureContext;
  rejectUnauthorized: boolean;
}

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

/** Reads the files that the settings name. Throws a `ConnectionError` that says which one is wrong. */
export function tlsOptionsFor({ caFile, certFile, keyFile, skipVerification }: TlsSettings): TlsOptions {
  if (keyFile && !certFile) throw configError('A client key needs its certificate file too.');
  const ca = [...trustedRoots(), ...(caFile ? readCertificates(caFile, 'CA file') : [])];
  const identity = certFile && {
    cert: readCertificates(certFile, 'client certificate').join(''),
    key: readFile(keyFile || certFile, 'client key'),
  };
  try {
    return {
      secureContext: tls.createSecureContext({ ca, ...identity }),
      rejectUnauthorized: !skipVerification,
    };
  } catch (error) {
    throw configError(
      `The key in ${keyFile || certFile} cannot be used with the client certificate.`,
      'It has to be that certificate’s own key, as PEM and without a passphrase.',
      error,
    );
  }
}

/** Naming any CA replaces Node's defaults, so they are listed again, with the system's. */
function trustedRoots(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  // Node reads the system's store from 22.15 on. Before that, only a bundle file is within reach.
  const bundle = getCACertificates ? undefined : SYSTEM_BUNDLES.find(existsSync);
  const inFiles = [bundle, process.env.SSL_CERT_FILE, process.env.NODE_EXTRA_CA_CERTS].flatMap((file) =>
    file && existsSync(file) ? (readFile(file, 'CA bundle').toString().match(PEM_CERTIFICATE) ?? []) : [],
  );
  return [...new Set([...tls.rootCertificates, ...(getCACertificates?.('system') ?? []), ...inFiles])];
}

/** Parsed here because OpenSSL passes over a CA that it cannot read without a word. */
function readCertificates(file: string, role: string): string[] {
  const content = readFile(file, role);
  try {
    const certificates = content.toString().match(PEM_CERTIFICATE) ?? [content];
    return certificates.map((certificate) => new X509Certificate(certificate).toString());
  } catch (error) {
    throw configError(
      `The ${role} ${file} holds no readable certificate.`,
      'Give a PEM (UTF-8 text) or DER file.',
      error,
    );
  }
}

function readFile(file: string, role: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw configError(`The ${role} ${file} cannot be read.`, undefined, error);
  }
}

function configError(message: string, advice?: string, cause?: unknown): ConnectionError {
  return new ConnectionError({
    stage: 'config',
    message,
    advice,
    evidence: cause ? [messageOf(cause)] : undefined,
  });
}
