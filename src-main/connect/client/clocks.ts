import type { Conversation } from './conversation';
import { Deadline } from './deadline';

interface Timed {
  connectionTimeout?: { deadline: Deadline };
  conversation?: Conversation;
}

/** The time limits of one connection, which all stand still during authorization: the server is not the slow one then. */
export class Clocks {
  private readonly waits = new Set<Deadline>();

  constructor(private readonly connection: Timed) {}

  /** Returns the function that lets them run again. */
  hold(): () => void {
    const { connectionTimeout, conversation } = this.connection;
    const calls = (conversation?.calls.values() ?? []).map(({ deadline }) => deadline);
    const releases = [connectionTimeout?.deadline, ...calls, ...this.waits].map((deadline) =>
      deadline?.hold(),
    );
    return () => releases.forEach((release) => release?.());
  }

  /** Whether `work` settled in time. */
  settlesWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (settled: boolean): void => {
        deadline.stop();
        this.waits.delete(deadline);
        resolve(settled);
      };
      const deadline = new Deadline(milliseconds, () => end(false));
      this.waits.add(deadline);
      void Promise.allSettled([work]).then(() => end(true));
    });
  }
}
