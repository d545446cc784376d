import type { AuthorizationWait } from '@shared/api/authorization';
import { messageOf } from '@shared/format';
import type { AuthorizationOffer, AuthorizationStep } from '@shared/authorization-steps';
import type { AuthorizationGuide } from '../../connect/auth/authorization';
import type { Host } from './host';

/** The window's side of an authorization. No browser opens until the user has asked for it. */
export class WindowGuide implements AuthorizationGuide {
  wait?: AuthorizationWait;
  /** Whether authorization stops before each step. */
  stepwise = false;
  private resume?: () => void;
  /** The click that gave consent also stands for the step after it. */
  private justResumed = false;

  constructor(
    private readonly host: Pick<Host, 'openLink'>,
    private readonly changed: () => void,
  ) {}

  async offer(offer: AuthorizationOffer): Promise<void> {
    await this.pause({ for: 'consent', ...offer });
    this.justResumed = true;
  }

  async beforeStep(step: AuthorizationStep): Promise<void> {
    if (this.stepwise && !this.justResumed) await this.pause({ for: 'step', step });
    this.justResumed = false;
    this.show({ for: 'response', step });
  }

  openBrowser(url: string): void {
    const wait = { for: 'browser', url } as const;
    this.show(wait);
    this.host.openLink(url).catch((error: unknown) => {
      if (this.wait === wait) this.show({ ...wait, problem: messageOf(error) });
    });
  }

  ended(): void {
    this.stepwise = this.justResumed = false;
    this.resume = undefined;
    this.show(undefined);
  }

  goOn(stepwise: boolean): void {
    this.stepwise = stepwise;
    this.resume?.();
  }

  private pause(wait: AuthorizationWait): Promise<void> {
    this.show(wait);
    return new Promise((resolve) => (this.resume = resolve));
  }

  private show(wait: AuthorizationWait | undefined): void {
    this.wait = wait;
    this.changed();
  }
}
