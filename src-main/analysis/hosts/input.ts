// What a profile reads: a server's tools, instructions and results, as a recording has them.
import type { Validation } from '@shared/api/schemas';
import { asObject, asString, type JsonObject } from '@shared/json/values';
import type { Flow } from '../../recording/flows/flow';
import { latestFlows } from '../../recording/flows/flows';
import { type Listing, listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import { partOf, type Recording } from '../../recording/store/recording';

export interface ListedTool {
  /** Empty if it has none. */
  name: string;
  /** The definition as JSON.parse reads it, and so as a host in JavaScript does. */
  value: JsonObject;
  /** Exact. */
  text: string;
  /** Counted from 0. */
  page: number;
}

export interface RecordedResult {
  seq: number;
  tool: string;
  /** Exact. A real host checks them before it calls the tool. */
  arguments?: string;
  value: JsonObject;
  /** Exact. */
  text: string;
  /** By client, from `withOutputChecks`. */
  outputChecks?: Record<string, Validation>;
}

/** A report holds each result once for every host. */
export const MOST_RESULTS = 1000;

export interface HostInput {
  /** The server's name in the host's configuration. */
  serverName: string;
  protocolVersion?: string;
  instructions?: string;
  tools: ListedTool[];
  results: RecordedResult[];
}

export function listedTool(text: string, page = 0, parsed: unknown = JSON.parse(text)): ListedTool {
  const value = asObject(parsed);
  return { name: asString(value.name) ?? '', value, text, page };
}

/** Undefined for a call that got an error or no response. */
export function recordedResult({ seq, name, request, response }: Flow): RecordedResult | undefined {
  if (response?.field !== 'result') return undefined;
  const sent = partOf(request, 'params', 'arguments');
  return { seq, tool: name, arguments: sent, value: asObject(response.value), text: response.text };
}

function lastWholeListing(recording: Recording): Listing | undefined {
  for (const listing of listings(recording, 'tools'))
    if (listing.finished && listing.problem === undefined) return listing;
  return undefined;
}

/** Undefined if the tools were never listed in full. It takes the results of the newest `calls` calls. */
export function hostInputOf(
  recording: Recording,
  serverName: string,
  calls = Infinity,
): HostInput | undefined {
  const listing = lastWholeListing(recording);
  if (!listing) return undefined;
  const results: RecordedResult[] = [];
  for (const flow of latestFlows(recording, 'tools/call')) {
    if (results.length >= calls) break;
    const result = recordedResult(flow);
    if (result) results.push(result);
  }
  return {
    serverName,
    protocolVersion: connectionState(recording).peer?.protocolVersion,
    instructions: connectionState(recording).peer?.instructions,
    tools: listing.items.map(({ text, page, value }) => listedTool(text, page, value)),
    results: results.toReversed(),
  };
}
