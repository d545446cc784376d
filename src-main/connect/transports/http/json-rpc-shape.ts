import { isObject, tryParse } from '@shared/json/values';
import type { KeptBytes } from '../../../platform/bounded-bytes';

const GLANCE_BYTES = 4096;

/** Whether bytes are meant as a JSON-RPC message, well formed or not. Error pages and OAuth errors are not. */
export function looksLikeJsonRpc({ bytes }: KeptBytes): boolean {
  const start = bytes.toString('utf8', 0, GLANCE_BYTES);
  if (!/^\s*[{[]/.test(start)) return false;
  const namesProtocol = /"jsonrpc"\s*:/.test(start);
  if (namesProtocol && bytes.length > GLANCE_BYTES) return true;
  const value = tryParse(bytes.toString());
  if (value === undefined) return namesProtocol;
  return [value].flat().some(isMessage);
}

function isMessage(value: unknown): boolean {
  return (
    isObject(value) && ('jsonrpc' in value || ('id' in value && ('result' in value || isObject(value.error))))
  );
}
