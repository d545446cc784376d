import { clip } from '@shared/format';
import { openableLink } from '@shared/links';
import { Copy, ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import './results.css';

export const MAX_TEXT = 20_000;

/** The address as the browser will read it, which may not be how the server spelt it. */
export function Address({ url }: { url: URL }): ReactNode {
  const start = url.href.indexOf('/', url.protocol.length + 2) - url.host.length;
  return (
    <>
      <pre className="page-address">
        {url.href.slice(0, start)}
        <strong>{url.host}</strong>
        {url.href.slice(start + url.host.length)}
      </pre>
      {/(^|\.)xn--/.test(url.hostname) && (
        <Notice tone="warning">The host has letters outside ASCII, which can imitate another site.</Notice>
      )}
      {(url.username || url.password) && (
        <Notice tone="warning">What stands before the @ is a user name. The site is {url.host}.</Notice>
      )}
    </>
  );
}

/** A page that a server sends the user to: shown whole, and opened only on a click. */
export function PageToOpen({ message, url }: { message: string; url: string }): ReactNode {
  const link = openableLink(url);
  return (
    <>
      <p className="server-text" dir="auto">
        {clip(message, MAX_TEXT)}
      </p>
      {link ? (
        <Address url={new URL(link)} />
      ) : (
        <>
          <pre className="page-address">{clip(url, MAX_TEXT)}</pre>
          <Notice tone="error">Wirelens opens only https: addresses, and http: on this computer.</Notice>
        </>
      )}
      <div className="row">
        {link && (
          <Button icon={ExternalLink} onClick={() => attempt(engine.openLink({ url: link }))}>
            Open in browser
          </Button>
        )}
        <Button icon={Copy} onClick={() => attempt(engine.copyText({ text: link ?? url }))}>
          Copy address
        </Button>
      </div>
    </>
  );
}
