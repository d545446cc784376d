import { Option } from 'commander';
import { mockedServer, openScript } from '../../../proxy/mock/open-script';
import { Playback } from '../../../proxy/mock/playback';
import { serveHttp } from '../../../proxy/listen/http-front';
import type { StartResponder } from '../../../proxy/listen/responder';
import { serveStdio } from '../../../proxy/listen/stdio-front';
import type { CliCommand } from '../command';
import { checkOutputs } from '../outputs';
import {
  addServingOptions,
  prepareInterceptor,
  serveUntilEnd,
  type ServingOptions,
  startLog,
} from '../serving';
import { warn } from '../terminal';

export const command: CliCommand<ServingOptions & { timing?: boolean; match: 'exact' | 'nearest' }> = {
  define: (mock) =>
    addServingOptions(mock.argument('<file>', 'a recording'))
      .option('--timing', 'keep the recorded delays')
      .addOption(
        new Option(
          '--match <how>',
          'with nearest, a call that was not recorded gets the response of that tool’s nearest call',
        )
          .choices(['exact', 'nearest'])
          .default('exact'),
      ),

  async run({ args: [file = ''], options: { listen, record, rules, match, timing = false } }) {
    checkOutputs(file, { record, rules });
    const startInterceptor = await prepareInterceptor({ rules });
    const script = await openScript(file);
    try {
      for (const notice of script.recording.notices) warn(`note: ${notice}`, 'yellow');
      const log = startLog('mock', mockedServer(script, listen !== undefined), record);
      const interceptor = startInterceptor(log);
      const start: StartResponder = (host) => new Playback({ script, timing, match, log }, host);
      return await serveUntilEnd(log, () =>
        listen === undefined
          ? serveStdio(log, start, interceptor)
          : serveHttp(listen, log, start, interceptor),
      );
    } finally {
      await script.recording.close();
    }
  },
};
