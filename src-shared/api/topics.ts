import type { CommandId } from '../commands';

/**
 * The engine says which topics changed, at most once per animation frame, and the window asks again for
 * what it shows. For one session: `log` is any new record; `calls` is requests, responses, progress,
 * input requests and tasks; `lists` is the four lists and the handshake; `replay` is its replay and ignored paths.
 */
export type Topic =
  | 'workspace'
  | 'servers'
  | 'recordings'
  | 'settings'
  | 'tests'
  | `test-run:${string}`
  | `${'log' | 'calls' | 'lists' | 'findings' | 'replay' | 'intercept'}:${string}`;

export interface WindowEvents {
  changed(topics: Topic[]): void;
  /** The user chose it from a native menu. */
  command(id: CommandId): void;
}
