import { mockedServer, openScript } from '../../../proxy/mock/open-script';
import { Playback } from '../../../proxy/mock/playback';
import { serveHttp } from '../../../proxy/listen/http-front';
import type { StartResponder } from '../../../proxy/listen/responder';
import { serveStdio } from '../../../proxy/listen/stdio-front';
import type { CliCommand } from '../command';
import { checkOutputs } from '../outputs';
import { addServingOptions, serveUntilEnd, type ServingOptions, startLog } from '../serving';
import { warn } from '../terminal';

export const command: CliCommand<ServingOptions & { timing?: boolean }> = {
  define: (mock) =>
    addServingOptions(mock.argument('<file>', 'a recording')).option('--timing', 'keep the recorded delays'),

  async run({ args: [file = ''], options: { listen, record, timing = false } }) {
    checkOutputs(file, { record });
    const script = await openScript(file);
    try {
      for (const notice of script.recording.notices) warn(`note: ${notice}`, 'yellow');
      const log = startLog('mock', mockedServer(script, listen !== undefined), record);
      const start: StartResponder = (host) => new Playback({ script, timing, log }, host);
      return await serveUntilEnd(log, () =>
        listen === undefined ? serveStdio(log, start) : serveHttp(listen, log, start),
      );
    } finally {
      await script.recording.close();
    }
  },
};
