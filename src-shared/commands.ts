// What the user can tell the window to do. The menus, the shortcuts and the palette are all made from this
// list. A command can be chosen while a view that calls `useCommand(id, run)` is on screen.

export const MENUS = ['File', 'Edit', 'View', 'Server', 'Recording', 'Help'] as const;

export interface Command {
  label: string;
  menu: (typeof MENUS)[number];
  /** Commands of one group stand together in their menu. */
  group: string;
  /** Pressed with Ctrl, or Cmd on macOS: `K`, `Enter`, `Shift+R`. */
  keys?: string;
}

const LIST = {
  newServer: { menu: 'File', group: 'open', label: 'New server', keys: 'N' },
  demoServer: { menu: 'File', group: 'open', label: 'Try the demo server' },
  importServers: { menu: 'File', group: 'open', label: 'Import servers…' },
  searchRegistry: { menu: 'File', group: 'open', label: 'Search the MCP Registry…' },
  openRecording: { menu: 'File', group: 'open', label: 'Open a recording…', keys: 'O' },
  tapHost: { menu: 'File', group: 'open', label: 'Tap a host…' },
  closeSession: { menu: 'File', group: 'close', label: 'Close this server or recording', keys: 'W' },
  settings: { menu: 'File', group: 'settings', label: 'Settings…', keys: ',' },

  filterFrames: { menu: 'Edit', group: 'find', label: 'Filter frames', keys: 'F' },
  filterList: { menu: 'Edit', group: 'find', label: 'Filter the list', keys: 'Shift+F' },

  omitField: {
    menu: 'Edit',
    group: 'field',
    label: 'Do not send the field, or remove the item',
    keys: 'Shift+X',
  },
  emptyField: { menu: 'Edit', group: 'field', label: 'Send the field empty', keys: 'Shift+E' },
  nullField: { menu: 'Edit', group: 'field', label: 'Send the field as null', keys: 'Shift+N' },

  palette: { menu: 'View', group: 'palette', label: 'Go to anything…', keys: 'K' },
  showHandshake: { menu: 'View', group: 'tabs', label: 'Show the handshake', keys: '1' },
  showTools: { menu: 'View', group: 'tabs', label: 'Show tools', keys: '2' },
  showResources: { menu: 'View', group: 'tabs', label: 'Show resources', keys: '3' },
  showPrompts: { menu: 'View', group: 'tabs', label: 'Show prompts', keys: '4' },
  showTasks: { menu: 'View', group: 'tabs', label: 'Show tasks', keys: '5' },
  showRaw: { menu: 'View', group: 'tabs', label: 'Show the raw frame editor', keys: '6' },
  showFindings: { menu: 'View', group: 'tabs', label: 'Show findings', keys: '7' },
  showReplay: { menu: 'View', group: 'tabs', label: 'Show the replay: run the calls again', keys: '8' },
  showCompare: { menu: 'View', group: 'tabs', label: 'Compare recordings or restarts', keys: '9' },
  nextSession: { menu: 'View', group: 'sessions', label: 'Next server or recording', keys: 'PageDown' },
  previousSession: { menu: 'View', group: 'sessions', label: 'Previous server or recording', keys: 'PageUp' },
  foldSidebar: { menu: 'View', group: 'panes', label: 'Fold or unfold the sidebar', keys: 'B' },
  foldLog: { menu: 'View', group: 'panes', label: 'Fold or unfold the log', keys: 'J' },
  maximizeResult: { menu: 'View', group: 'panes', label: 'Maximize or restore the result', keys: 'Shift+M' },
  followFrames: { menu: 'View', group: 'log', label: 'Follow new frames, or stop' },
  frameOrder: { menu: 'View', group: 'log', label: 'Switch between paired and wire order' },
  lightTheme: { menu: 'View', group: 'theme', label: 'Light theme' },
  darkTheme: { menu: 'View', group: 'theme', label: 'Dark theme' },
  systemTheme: { menu: 'View', group: 'theme', label: 'System theme' },

  send: { menu: 'Server', group: 'call', label: 'Call or send', keys: 'Enter' },
  cancelCall: { menu: 'Server', group: 'call', label: 'Cancel the call', keys: '.' },
  showInputRequest: {
    menu: 'Server',
    group: 'call',
    label: 'Go to the elicitation or sampling request',
    keys: 'I',
  },
  fillExample: { menu: 'Server', group: 'call', label: 'Fill the form with an example' },
  saveCall: { menu: 'Server', group: 'call', label: 'Save the call, or the test file', keys: 'S' },
  saveAsTest: { menu: 'Server', group: 'call', label: 'Save as test…' },
  callManyTimes: { menu: 'Server', group: 'call', label: 'Call many times (load test)…' },
  copyCall: { menu: 'Server', group: 'call', label: 'Copy the call as a command or code…' },
  reloadView: { menu: 'Server', group: 'view', label: 'Reload the tool’s view' },
  stopView: { menu: 'Server', group: 'view', label: 'Stop the tool’s view' },
  refreshList: { menu: 'Server', group: 'requests', label: 'Refresh the list' },
  ping: { menu: 'Server', group: 'requests', label: 'Ping' },
  runChecks: { menu: 'Server', group: 'requests', label: 'Run checks' },
  runTests: { menu: 'Server', group: 'requests', label: 'Run all tests' },
  editRoots: { menu: 'Server', group: 'requests', label: 'Edit roots…' },
  restart: { menu: 'Server', group: 'connection', label: 'Restart', keys: 'R' },
  watchFiles: { menu: 'Server', group: 'connection', label: 'Watch files, and run the last call again…' },
  disconnect: { menu: 'Server', group: 'connection', label: 'Disconnect' },
  serverSettings: { menu: 'Server', group: 'connection', label: 'Server settings…', keys: 'E' },
  copyForHost: { menu: 'Server', group: 'host', label: 'Copy for a host…' },
  tapInHost: { menu: 'Server', group: 'host', label: 'Tap this in its host…' },

  library: { menu: 'Recording', group: 'library', label: 'All recordings…', keys: 'Shift+O' },
  nameRecording: { menu: 'Recording', group: 'keep', label: 'Name the recording…' },
  pinRecording: { menu: 'Recording', group: 'keep', label: 'Pin the recording, or unpin it' },
  addNote: { menu: 'Recording', group: 'keep', label: 'Add a note to the frame…' },
  play: { menu: 'Recording', group: 'play', label: 'Play or pause' },
  stepForward: { menu: 'Recording', group: 'play', label: 'Step forward' },
  stepBack: { menu: 'Recording', group: 'play', label: 'Step back' },
  playToEnd: { menu: 'Recording', group: 'play', label: 'Show the whole recording' },
  shareRecording: { menu: 'Recording', group: 'file', label: 'Share or export…' },
  saveRecordingAs: { menu: 'Recording', group: 'file', label: 'Save the recording as…', keys: 'Shift+S' },
  revealRecording: { menu: 'Recording', group: 'file', label: 'Show the recording in its folder' },
  deleteRecording: { menu: 'Recording', group: 'file', label: 'Delete the recording…' },
  mock: { menu: 'Recording', group: 'serve', label: 'Serve as a mock…' },
  replayStep: { menu: 'Recording', group: 'replay', label: 'Replay the next call', keys: 'Shift+Enter' },
  acceptReplay: { menu: 'Recording', group: 'replay', label: 'Save the replay as a new baseline' },
  ignoredPaths: { menu: 'Recording', group: 'replay', label: 'Ignored paths…' },

  shortcuts: { menu: 'Help', group: 'help', label: 'Keyboard shortcuts', keys: '/' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof LIST;
export const COMMANDS: Record<CommandId, Command> = LIST;
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];
