import http from 'node:http';
import https from 'node:https';
import { isIP, type Socket } from 'node:net';
import { connect } from 'node:tls';
import { hostOf } from '@shared/links';
import { basicAuthorization } from './request-headers';
import { isSecure, portOf } from './proxy';
import { type TlsOptions, type TlsSettings, tlsOptionsFor } from './tls-options';

/** A socket to the target's host through a proxy's CONNECT. */
export function openTunnel(
  proxy: URL,
  target: URL,
  { caFile }: TlsSettings,
  signal: AbortSignal,
): Promise<Socket> {
  const authority = `${target.hostname}:${portOf(target)}`;
  const authorization = basicAuthorization(proxy);
  const options = {
    method: 'CONNECT',
    host: hostOf(proxy),
    port: portOf(proxy),
    path: authority,
    headers: { Host: authority, ...(authorization && { 'Proxy-Authorization': authorization }) },
    agent: false,
    signal,
  };
  return new Promise((resolve, reject) => {
    const request = isSecure(proxy)
      ? https.request({ ...options, ...tlsOptionsFor({ caFile }) })
      : http.request(options);
    request.on('error', reject).end();
    request.once('connect', ({ statusCode }, socket) => {
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new Error(`Proxy response (${statusCode})`));
    });
  });
}

/** TLS with the target, inside a tunnel to it. */
export function secureOver(socket: Socket, target: URL, tls: TlsOptions): Socket {
  const host = hostOf(target);
  return connect({ ...tls, socket, host, servername: isIP(host) ? undefined : host });
}
