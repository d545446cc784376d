import { orders, priceOf, PRODUCTS } from './orders';

const ROW_HEIGHT = 34;
const LONGEST_BAR = 220;

type Measure = 'revenue' | 'units';

export function salesBy(measure: Measure): { title: string; value: number }[] {
  const sold = orders.filter(({ status }) => status !== 'cancelled').flatMap(({ items }) => items);
  return Object.entries(PRODUCTS).map(([sku, { title }]) => ({
    title,
    value: sold
      .filter((item) => item.sku === sku)
      .reduce((sum, item) => sum + (measure === 'units' ? item.quantity : priceOf(item)), 0),
  }));
}

/** A bar for each product, as SVG in base64. */
export function salesChart(measure: Measure): string {
  const rows = salesBy(measure);
  const most = Math.max(1, ...rows.map(({ value }) => value));
  const bars = rows.map(({ title, value }, index) => {
    const width = Math.round((value / most) * LONGEST_BAR);
    return `<g transform="translate(0 ${50 + index * ROW_HEIGHT})">
      <text x="16" y="15">${title}</text>
      <rect x="165" width="${width}" height="20" rx="3" fill="#245bd6"/>
      <text x="${173 + width}" y="15">${measure === 'units' ? '' : '€'}${value}</text>
    </g>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="450" height="${56 + rows.length * ROW_HEIGHT}" font-family="sans-serif" font-size="13" fill="#1b1f27">
    <rect width="100%" height="100%" rx="6" fill="#f6f7f9"/>
    <text x="16" y="30" font-size="15" font-weight="bold">Sales by product (${measure})</text>
    ${bars.join('')}
  </svg>`;
  return Buffer.from(svg).toString('base64');
}
