import type { Settings } from '@shared/api/settings';
import type { CommandId } from '@shared/commands';
import type { Sandbox } from '@shared/mcp-apps/sandbox';

/** What only the desktop can do for the engine. */
export interface Host extends Sandbox {
  /** Undefined if the user chose nothing. */
  chooseToOpen(options: {
    title: string;
    kind: 'file' | 'folder' | 'recording';
  }): Promise<string | undefined>;
  chooseToSave(options: { title: string; defaultName: string }): Promise<string | undefined>;
  /** Refuses anything but `https:` and loopback `http:`. */
  openLink(url: string): Promise<void>;
  copyText(text: string): Promise<void>;
  /** Shows a file in the system's file manager. */
  reveal(path: string): Promise<void>;
  /** Enables these commands in the native menus, and no others. */
  offerCommands(commands: CommandId[]): Promise<void>;
  /** Opens DevTools on what is at this point of the page. */
  inspectAt(x: number, y: number): Promise<void>;
  setTheme(theme: Settings['theme']): Promise<void>;
}

/** One start of the app. */
export interface Launch {
  /** Those of `wirelens open`. */
  args: string[];
  cwd: string;
  /** Given where it is not this process's own. */
  env?: Record<string, string>;
}

/** What the desktop tells the engine. */
export interface EngineControl {
  open(launch: Launch): Promise<void>;
  /** Takes the file for a recording whatever its name, and never runs it. */
  openFile(path: string): Promise<void>;
  runCommand(id: CommandId): Promise<void>;
  shutDown(): Promise<void>;
}
