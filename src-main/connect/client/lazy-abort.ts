/** An `AbortController` whose signal is made when it is first asked for. One costs as much as a whole quick call. */
export class LazyAbort {
  private controller?: AbortController;
  private reason?: Error;

  get aborted(): boolean {
    return this.reason !== undefined;
  }

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.reason) this.controller.abort(this.reason);
    return this.controller.signal;
  }

  abort(reason: Error): void {
    this.reason ??= reason;
    this.controller?.abort(this.reason);
  }
}
