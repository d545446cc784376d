// Load balancers pin a session to one instance with a cookie.
import type { CookieJar } from 'tough-cookie';
import type { HttpResponse } from './exchange';

/** The cookies of one connection, in memory only. Each origin has its own jar, since cookies alone ignore the port. */
export class Cookies {
  private readonly jars = new Map<string, CookieJar>();

  async keep({ url, headers }: Pick<HttpResponse, 'url' | 'headers'>): Promise<void> {
    const lines = headers.filter(([name]) => /^set-cookie$/i.test(name));
    if (lines.length === 0) return;
    const { CookieJar } = await import('tough-cookie');
    const jar = this.jars.get(url.origin) ?? new CookieJar();
    this.jars.set(url.origin, jar);
    for (const [, line] of lines) jar.setCookieSync(line, url.href, { ignoreError: true });
  }

  /** `given` is the user's own Cookie header, which wins over a kept cookie of the same name. */
  headerFor(url: URL, given?: string): string | undefined {
    const taken = new Set(given?.split(';').map((pair) => pair.split('=')[0]?.trim()));
    const kept = this.jars.get(url.origin)?.getCookiesSync(url.href) ?? [];
    const added = kept.filter(({ key }) => !taken.has(key)).map((cookie) => cookie.cookieString());
    return added.length > 0 ? [...(given ? [given] : []), ...added].join('; ') : given;
  }
}
