import { ChurningMap } from '../../platform/churning-map';

export interface OpenRequest {
  /** As JSON text, so that `3` and `"3"` stay apart. */
  id: string;
  method?: string;
}

/** The requests on one live connection that still wait for their response, oldest first. */
export class OpenRequests<Request extends OpenRequest> {
  private readonly byId = new ChurningMap<string, Request>();
  private readonly endings = new Map<Request, { ended: Promise<void>; end(): void }>();

  get size(): number {
    return this.byId.size;
  }

  /** Takes the place of an open request with the same id. */
  add(request: Request): Request {
    this.take(request.id);
    this.byId.set(request.id, request);
    return request;
  }

  get(id = ''): Request | undefined {
    return this.byId.get(id);
  }

  /** False once it has ended, even if another request has its id. */
  has(request: Request): boolean {
    return this.byId.get(request.id) === request;
  }

  /** Ends the wait for a request, and gives it. */
  take(id = ''): Request | undefined {
    const request = this.byId.take(id);
    if (!request || this.endings.size === 0) return request;
    this.endings.get(request)?.end();
    this.endings.delete(request);
    return request;
  }

  takeAll(): Request[] {
    return this.all().flatMap(({ id }) => this.take(id) ?? []);
  }

  all(): Request[] {
    return this.byId.values();
  }

  /** Those that are owed a response soon: all but subscriptions. */
  calls(): Request[] {
    return this.all().filter(({ method }) => method !== 'subscriptions/listen');
  }

  /** The call that a response without a readable id has to be meant for. */
  onlyCall(): Request | undefined {
    const calls = this.calls();
    return calls.length === 1 ? calls[0] : undefined;
  }

  async ended(request: Request): Promise<void> {
    if (!this.has(request)) return;
    if (!this.endings.has(request)) {
      let end!: () => void;
      this.endings.set(request, { ended: new Promise((resolve) => (end = resolve)), end });
    }
    await this.endings.get(request)?.ended;
  }
}
