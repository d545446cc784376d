// What `import 'wirelens'` gives. docs/api.md is its manual.
import { connect } from './client';
import { ConnectError } from './connect-error';
import type * as Public from './public';
import { openRecording } from './recording';

// The type check fails here when the code lacks a name that the shipped types have.
({ connect, openRecording, ConnectError }) satisfies Record<keyof typeof Public, unknown>;

export { connect, ConnectError, openRecording };
