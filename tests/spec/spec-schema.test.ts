import { expect, it } from 'vitest';
import { META, PROTOCOL_VERSIONS } from '../../src-shared/protocol-versions';
import { specChecker } from '../support/spec-schema';

it.each(PROTOCOL_VERSIONS)('the %s schema passes a good call and fails a bad one', (version) => {
  const check = specChecker(version);
  const _meta = { [META.protocolVersion]: version, [META.clientCapabilities]: {} };
  const call = (name) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, _meta } });
  expect(check('ClientRequest', call('echo'))).toEqual([]);
  expect(check('ClientRequest', call(7))).toContain('/params/name must be string');
});
