import { dig } from './json/values';
import { SKILLS_EXTENSION } from './protocol-versions';

export const LIST_KINDS = ['tools', 'resources', 'templates', 'prompts', 'skills'] as const;
export type ListKind = (typeof LIST_KINDS)[number];

export interface ListSpec {
  method: string;
  /** The result's field that holds the items. */
  field: string;
  /** The item's field that requests name it by. */
  key: string;
  capability: string;
  /** The capability is declared among the `extensions`. */
  extension?: true;
}

export const LISTS: Record<ListKind, ListSpec> = {
  tools: { method: 'tools/list', field: 'tools', key: 'name', capability: 'tools' },
  resources: { method: 'resources/list', field: 'resources', key: 'uri', capability: 'resources' },
  templates: {
    method: 'resources/templates/list',
    field: 'resourceTemplates',
    key: 'uriTemplate',
    capability: 'resources',
  },
  prompts: { method: 'prompts/list', field: 'prompts', key: 'name', capability: 'prompts' },
  skills: {
    method: 'skills/list',
    field: 'skills',
    key: 'uri',
    capability: SKILLS_EXTENSION,
    extension: true,
  },
};

export const LIST_BY_METHOD = new Map(Object.values(LISTS).map((list) => [list.method, list]));

export function declares(capabilities: unknown, { capability, extension }: ListSpec): boolean {
  return Boolean(dig(extension ? dig(capabilities, 'extensions') : capabilities, capability));
}

/** The object that has an item's name and description. */
export const aboutItem = (kind: ListKind, item: unknown): unknown =>
  kind === 'skills' ? dig(item, 'frontmatter') : item;
