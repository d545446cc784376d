import { messageOf } from '@shared/format';
import { mockedServer, openScript } from '../../proxy/mock/open-script';
import { Playback } from '../../proxy/mock/playback';
import { openWithFindings } from '../../api/wiring';
import { serveProxyControl } from '../../proxy/control/serve-control';
import { Interceptor } from '../../proxy/intercept/interceptor';
import { serveHttp } from '../../proxy/listen/http-front';
import { TrafficLog } from '../../proxy/listen/traffic-log';
import { failureOf, notice } from '../../connect/transports/notices';
import { FileSession } from './file-session';
import type { Workspace } from './workspace';

/** The traffic of a mock that the window serves. Closing it stops the mock. */
export class MockSession extends FileSession {
  private shutDown?: () => Promise<void>;

  static async start(workspace: Workspace, file: string, port: number, timing: boolean): Promise<void> {
    const script = await openScript(file);
    let problem = '';
    const onFailure = (reason: string): void => void (problem = reason);
    const log = new TrafficLog({ source: 'mock', server: mockedServer(script, true), onFailure });
    let stop = async (): Promise<void> => {};
    try {
      if (!log.path) throw new Error(problem);
      const interceptor = new Interceptor(log);
      const serving = await serveHttp(
        port,
        log,
        (host) => new Playback({ script, timing, log }, host),
        interceptor,
      );
      const control = await serveProxyControl(interceptor, log).catch((error: unknown) =>
        notice(log, `This mock cannot take rules: ${messageOf(error)}`),
      );
      stop = () => serving.stop().finally(() => control?.close());
      const traffic = await openWithFindings(log.path);
      workspace.adopt((id) => {
        const session = new MockSession(id, traffic, workspace.changed);
        session.url = serving.url;
        session.shutDown = async () => {
          await stop();
          log.end();
          await script.recording.close();
        };
        void session.load();
        return session;
      });
    } catch (error) {
      await stop();
      log.end(failureOf(error, 'start'));
      await script.recording.close();
      throw error;
    }
  }

  async stop(): Promise<void> {
    const { shutDown } = this;
    this.url = this.shutDown = undefined;
    await shutDown?.();
    this.changed('recordings');
  }

  override async close(): Promise<void> {
    await this.stop();
    await super.close();
  }
}
