// What a server tells a model about itself, and how two such sets differ.
import { compareJson, type JsonDifference } from '@shared/json/compare';
import { dig } from '@shared/json/values';
import { declares, LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { errorOf } from '@shared/messages';
import { type Listing, listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import { partOf, type Recording } from '../../recording/store/recording';
import { itemsByKey } from '../diff/responses';

export const SECTIONS = ['instructions', ...LIST_KINDS] as const;
export type Section = (typeof SECTIONS)[number];

/** Exact JSON text by name. The instructions have the empty name. A section that is not known is absent. */
export type Definitions = Partial<Record<Section, Map<string, string>>>;

export interface DefinitionChange {
  section: Section;
  name: string;
  change: 'added' | 'removed' | 'changed';
  /** Paths start at the definition. */
  differences: JsonDifference[];
}

export interface LockComparison {
  changes: DefinitionChange[];
  /** How many definitions are as the lock has them. */
  same: number;
  /** Locked, but the server did not give them in full. They must not pass as unchanged. */
  unchecked: Section[];
  /** The lock leaves them out. */
  unlocked: Section[];
}

const METHOD_NOT_FOUND = -32601;

/** Many servers with resources have no handler for templates. */
const hasNoTemplates = ({ kind, pages, last }: Listing): boolean =>
  kind === 'templates' && pages === 0 && !!last && dig(errorOf(last.message), 'code') === METHOD_NOT_FOUND;

function lastWholeList(recording: Recording, kind: ListKind): Map<string, string> | undefined {
  for (const listing of listings(recording, kind))
    if ((listing.finished && listing.problem === undefined) || hasNoTemplates(listing))
      return itemsByKey(listing);
  return undefined;
}

/** Each list as it was last fetched in full. A list that the server does not declare is empty. */
export function definitionsIn(recording: Recording): Definitions {
  const { peer } = connectionState(recording);
  const introduction = peer && recording.message(peer.seq);
  const definitions: Definitions = {};
  const introduced = introduction && partOf(introduction, 'result', 'capabilities') !== undefined;
  if (introduced) {
    const instructions = partOf(introduction, 'result', 'instructions');
    definitions.instructions = new Map(instructions === undefined ? [] : [['', instructions]]);
  }
  for (const kind of LIST_KINDS) {
    const undeclared = introduced && !declares(peer.capabilities, LISTS[kind]);
    definitions[kind] = lastWholeList(recording, kind) ?? (undeclared ? new Map() : undefined);
  }
  return definitions;
}

/** The order of items and keys, spacing and escapes are no change. Everything else is. */
export function compareWithLock(lock: Definitions, current: Definitions): LockComparison {
  const comparison: LockComparison = { changes: [], same: 0, unchecked: [], unlocked: [] };
  for (const section of SECTIONS) {
    const [olds, news] = [lock[section], current[section]];
    if (!olds || !news) {
      comparison[olds ? 'unchecked' : 'unlocked'].push(section);
      continue;
    }
    for (const name of [...new Set([...olds.keys(), ...news.keys()])].toSorted()) {
      const [before, after] = [olds.get(name), news.get(name)];
      // Against an empty object, what is added or removed comes field by field.
      const nothing = /^\{\s*"/.test(before ?? after ?? '') ? '{}' : undefined;
      const differences = compareJson(before ?? nothing, after ?? nothing);
      const change = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
      if (differences.length > 0) comparison.changes.push({ section, name, change, differences });
      else comparison.same++;
    }
  }
  return comparison;
}

export const breaksLock = ({ changes, unchecked }: LockComparison): boolean =>
  changes.length + unchecked.length > 0;
