export interface Searchable<Item> {
  item: Item;
  label: string;
  all: string;
}

/** `get-sum`, `get_sum` and `Get sum` are the same words, and an accent makes no difference. */
const plain = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/\p{Diacritic}|…/gu, '')
    .replace(/[\s_-]+/g, ' ')
    .toLowerCase()
    .trim();

export function searchable<Item extends { label: string; kind: string; detail?: string; synonyms?: string }>(
  item: Item,
): Searchable<Item> {
  const label = plain(item.label);
  return {
    item,
    label,
    all: `${label} ${plain(`${item.kind} ${item.detail ?? ''} ${item.synonyms ?? ''}`)}`,
  };
}

/** The items that hold every word typed, those whose label fits best first. */
export function rank<Item>(items: Searchable<Item>[], typed: string): Item[] {
  const query = plain(typed);
  const words = query.split(' ');
  const tiers: Item[][] = [[], [], [], []];
  for (const { item, label, all } of items) {
    if (!words.every((word) => all.includes(word))) continue;
    const fits = [
      label === query,
      label.startsWith(query),
      words.every((word) => label.includes(word)),
      true,
    ];
    tiers[fits.indexOf(true)]?.push(item);
  }
  return tiers.flat();
}
