import { expect, test } from 'vitest';
import { connected, firstText } from '../../support/connection';
import { EVERY_TRANSPORT } from '../transports/every-transport';

test.each(EVERY_TRANSPORT)(
  'the client lists, calls, responds, cancels and restarts on %s',
  async (name, start) => {
    const onInputRequest = async () => '{"action":"accept","content":{"name":"Grace"}}';
    const { connection, conversation, call, texts } = await connected((await start()).config, {
      onInputRequest,
    });
    const [eliciting, slow] =
      name === 'HTTP+SSE'
        ? [
            'trigger-elicitation-request',
            { name: 'trigger-long-running-operation', arguments: { steps: 200, duration: 5 } },
          ]
        : ['elicit', { name: 'slow', arguments: { steps: 200, stepMs: 25 } }];

    expect((await connection.list('tools')).items.map(({ value }: any) => value.name)).toContain('echo');
    expect(JSON.stringify((await call(eliciting)).value)).toContain('Grace');

    const running = conversation.call('tools/call', slow);
    await expect.poll(() => texts('server').join()).toContain('notifications/progress');
    running.cancel();
    await expect(running.outcome).rejects.toThrow('cancelled');

    await connection.open();
    expect(firstText(await call('echo', { message: 'Malmö' }))).toBe('Echo: Malmö');
  },
);
