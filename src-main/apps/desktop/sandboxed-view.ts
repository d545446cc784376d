import { randomUUID } from 'node:crypto';
import { formatCount } from '@shared/format';
import { Mailbox } from '@shared/mailbox';
import { allows, type CspList, parseSource, policyOf } from '@shared/mcp-apps/csp';
import {
  floodMeter,
  type Permission,
  PERMISSIONS,
  SANDBOX_FLAGS,
  type SandboxContents,
  type SandboxEvent,
  VIEW_LIMITS,
  VIEW_SCHEME,
} from '@shared/mcp-apps/sandbox';

/** By Electron's `resourceType`. Every other type is a connection. */
const LISTS: Record<string, CspList> = {
  subFrame: 'frameDomains',
  script: 'resourceDomains',
  stylesheet: 'resourceDomains',
  image: 'resourceDomains',
  font: 'resourceDomains',
  media: 'resourceDomains',
};

/** What the main process knows of the view that runs, and its decisions about it. */
export class SandboxedView {
  readonly url = `${VIEW_SCHEME}://${randomUUID()}/`;
  readonly events = new Mailbox<SandboxEvent>();
  readonly granted = new Set<Permission>();
  ended = false;
  private readonly isFlood = floodMeter();
  private readonly asking = new Map<number, (granted: boolean) => void>();
  private lastAsk = 0;

  constructor(private readonly contents: SandboxContents) {}

  /** The hosts and ports that it declared, as a proxy's bypass rules. */
  get hosts(): string[] {
    const { connectDomains, resourceDomains, frameDomains } = this.contents.csp;
    return [...connectDomains, ...resourceDomains, ...frameDomains].flatMap((entry) => {
      const { host, port } = parseSource(entry) ?? {};
      if (!host) return [];
      return port === '*' ? host : [`${host}:${port}`, ...(port === '80' ? [`${host}:443`] : [])];
    });
  }

  response(): Response {
    const { html, csp, permissions } = this.contents;
    const refused = Object.entries(PERMISSIONS).filter(([key]) => !permissions.includes(key as Permission));
    return new Response(html, {
      headers: {
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': `${policyOf(csp)}; sandbox ${SANDBOX_FLAGS}`,
        'permissions-policy': refused.map(([, { feature }]) => `${feature}=()`).join(', '),
        'x-dns-prefetch-control': 'off',
        'cache-control': 'no-store',
      },
    });
  }

  /** For the view and for all that it embeds, whose own policies may be laxer. A refusal is reported. */
  mayLoad(url: string, resourceType: string): boolean {
    const list = LISTS[resourceType] ?? 'connectDomains';
    const allowed = !this.ended && allows(this.contents.csp[list], url);
    if (!allowed) this.report({ event: 'blocked', url, what: resourceType, list });
    return allowed;
  }

  /** Without an event, it only counts towards a flood. */
  report(event?: SandboxEvent): void {
    if (this.isFlood())
      this.end(
        `It wrote over ${formatCount(VIEW_LIMITS.perSecond)} console lines or blocked requests in a second.`,
      );
    if (event && !this.ended) this.events.push(event);
  }

  async ask(permissions: Permission[]): Promise<boolean> {
    if (this.ended || !permissions.every((each) => this.contents.permissions.includes(each))) return false;
    if (permissions.every((each) => this.granted.has(each))) return true;
    const id = ++this.lastAsk;
    const granted = await new Promise<boolean>((resolve) => {
      this.asking.set(id, resolve);
      this.report({ event: 'permission', id, permissions });
    });
    this.asking.delete(id);
    if (granted) for (const each of permissions) this.granted.add(each);
    return granted;
  }

  grant(id: number, granted: boolean): void {
    this.asking.get(id)?.(granted);
  }

  end(message: string): void {
    if (this.ended) return;
    this.ended = true;
    this.granted.clear();
    for (const respond of this.asking.values()) respond(false);
    this.events.push({ event: 'ended', message });
    this.events.close();
  }
}
