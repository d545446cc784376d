import type { RecordedServer } from '@shared/records';
import { OpenedRecording } from '../../recording/store/opened-recording';
import { RecordingError } from '../../recording/store/record-line';
import { Script } from './script';

/** The caller closes `script.recording`. Throws a `RecordingError`. */
export async function openScript(path: string): Promise<Script> {
  const recording = await OpenedRecording.read(path);
  const script = new Script(recording);
  if (script.calls.length > 0) return script;
  await recording.close();
  throw new RecordingError(`${path} holds no request with a response, so there is nothing to serve.`);
}

/** The server that a mock's own recording names. It has no command and no URL, since it ends with the mock. */
export function mockedServer({ recording }: Script, overHttp: boolean): RecordedServer {
  return { name: recording.header.server.name, transport: overHttp ? 'http' : 'stdio' };
}
