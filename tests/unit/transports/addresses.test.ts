import { expect, test } from 'vitest';
import { networkFailure } from '../../../src-main/connect/transports/network/network-failure';
import { proxyFor } from '../../../src-main/connect/transports/network/proxy';
import { socketAddress } from '../../../src-main/connect/transports/socket';

const PROXIES = { HTTP_PROXY: 'plain.test:1', https_proxy: 'http://secure.test:2' };

test.each([
  ['http://a.test', '', 'plain.test:1'],
  ['wss://a.test', '', 'secure.test:2'],
  ['http://localhost:3000', '', undefined],
  ['http://app.localhost', '', undefined],
  ['http://127.0.0.2', '', undefined],
  ['http://[::1]:3000', '', undefined],
  ['http://a.test', '*', undefined],
  ['http://x.a.test', 'b.test, .A.test', undefined],
  ['http://xa.test', 'a.test', 'plain.test:1'],
  ['https://a.test', 'a.test:443', undefined],
  ['https://a.test', 'a.test:80', 'secure.test:2'],
  ['http://192.0.2.7', '192.0.2.0/24', undefined],
  ['http://192.0.2.7', '198.51.100.0/24,2.7,192.0.2.0/99', 'plain.test:1'],
  ['http://[2001:db8::1]', '[2001:db8::1]:80', undefined],
])('%s with NO_PROXY=%s goes through %s', (url, exceptions, proxy) => {
  expect(proxyFor(new URL(url), { ...PROXIES, NO_PROXY: exceptions })?.host).toBe(proxy);
  expect(proxyFor(new URL(url), { ...PROXIES, no_proxy: exceptions })?.host).toBe(proxy);
});

test('a proxy of another kind is refused by the name of its variable, without its password', () => {
  expect(() => proxyFor(new URL('http://a.test'), { all_proxy: 'socks5://ann:hunter2@p.test' })).toThrow(
    /^ALL_PROXY .*socks5:\/\/\*\*\*@p\.test$/,
  );
});

test('socket addresses are read for each platform', () => {
  expect(socketAddress('unix:///run/my%20app.sock')).toEqual({ path: '/run/my app.sock' });
  expect(socketAddress('tcp://[::1]:7000')).toMatchObject({ host: '::1', port: 7000 });
  expect(socketAddress('pipe://Orders', 'win32')).toEqual({ path: '\\\\.\\pipe\\Orders' });
  expect(socketAddress('pipe://\\\\.\\pipe\\Orders', 'win32')).toEqual({ path: '\\\\.\\pipe\\Orders' });
  expect(() => socketAddress('pipe://Orders', 'linux')).toThrow(/only on Windows/);
  expect(() => socketAddress('tcp://localhost')).toThrow(/not a socket address/);
});

test('an error that nobody foresaw still becomes a failure with its text', () => {
  expect(networkFailure('odd', 'a.test').evidence).toEqual(['odd']);
});
