import { compact } from '@shared/json/text';
import { isObject } from '@shared/json/values';
import { visible } from '@shared/visible';
import type { Flow } from '../../recording/flows/flow';
import { partOf } from '../../recording/store/recording';

/** A recorded request's frame, and its tool and arguments if `wirelens call` can send it. */
export function requestToCopy({ request, method, name }: Flow): {
  tool: string;
  args: string;
  frame: string;
} {
  const frame = compact(partOf(request) ?? '');
  const args = compact(partOf(request, 'params', 'arguments') ?? '{}');
  const { params } = request.message.value;
  // `call` follows input requests and tasks, but takes only a name and an object.
  const isPlainName = /^[^-]/.test(name) && visible(name) === name;
  const isPlainCall =
    method === 'tools/call' && isPlainName && args.startsWith('{') && isObject(params) && !params.task;
  return isPlainCall ? { tool: name, args, frame } : { tool: '', args: '{}', frame };
}
