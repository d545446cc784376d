import { afterInput } from '../transports/waiting';

/** A time limit that progress pushes back, and that stands still while a person is being asked. */
export class Deadline {
  /** As a `Date.now()` value; undefined while it stands still. */
  at?: number;
  private cancelTimer?: () => void;
  private holds = 0;

  constructor(
    readonly milliseconds: number,
    private readonly onExpiry: () => void,
  ) {
    this.arm(milliseconds);
  }

  /** Starts the full time again. It sets no timer, so a flood of progress is cheap. */
  extend(): void {
    if (this.at !== undefined) this.at = Date.now() + this.milliseconds;
  }

  /** Returns the function that lets the time run again, from the start. */
  hold(): () => void {
    this.holds++;
    this.cancelTimer?.();
    this.at = undefined;
    return () => {
      if (--this.holds === 0) this.arm(this.milliseconds);
    };
  }

  stop(): void {
    this.hold();
  }

  private arm(milliseconds: number): void {
    const at = (this.at = Date.now() + milliseconds);
    this.cancelTimer = afterInput(milliseconds, () => {
      const left = this.at === at ? 0 : (this.at ?? 0) - Date.now();
      if (left > 0) this.arm(left);
      else this.onExpiry();
    });
  }
}
