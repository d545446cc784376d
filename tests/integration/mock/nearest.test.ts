import { expect, test } from 'vitest';
import { connectOfficial } from '../../support/official-client';
import { sdkStdio, serverArgs } from '../../support/servers';
import { cliServer, recordsIn } from '../../support/serving';
import { tempFile } from '../../support/temp';

test.each(['legacy', 'modern'])(
  'a %s call that was not recorded gets that tool’s nearest one',
  async (era) => {
    const [source, served] = [tempFile('source.wirelens'), tempFile('mock.wirelens')];
    const real = await connectOfficial(
      cliServer(['tap', '--record', source, ...serverArgs(sdkStdio(era))]),
      era,
    );
    for (const message of ['red shoes', 'blue coat']) await real.call('echo', { message });
    const sums = [await real.call('add', { a: 1, b: 2 }), await real.call('add', { a: 50, b: 60 })];
    await real.client.close();

    const { call } = await connectOfficial(
      cliServer(['mock', source, '--match', 'nearest', '--record', served]),
      era,
    );
    expect(await call('echo', { message: 'a Blue coat, please' })).toBe('Echo: blue coat');
    expect(await call('echo', { message: 'shoes' })).toBe('Echo: red shoes');
    expect(await call('add', { a: 48, b: 61 })).toBe(sums[1]);
    expect(await call('add', { a: 1, b: 59 })).toBe(sums[0]);
    await expect(call('ech', { message: 'red shoes' })).rejects.toThrow('recording has no');
    expect(recordsIn(served).find(({ message }) => message?.includes('lacks')).message).toMatch(
      /call of echo\. It gets the response of #\d+, which differs at \$\.arguments\.message\./,
    );
  },
);
