import type { ReactNode } from 'react';
import { Tabs } from '../../ui/Choices';
import { Problem } from '../../ui/Notice';

interface TabbedBodyProps<Page extends string> {
  label: string;
  pages: Record<Page, string>;
  page: Page;
  onChange: (page: Page) => void;
  /** Why the last action failed. */
  problem?: string;
  children: ReactNode;
}

/** A dialog's body that keeps its height, so that the tabs and buttons stay where they are. */
export function TabbedBody<Page extends string>(props: TabbedBodyProps<Page>): ReactNode {
  const { label, pages, page, onChange, problem, children } = props;
  const options = (Object.keys(pages) as Page[]).map((value) => ({ value, label: pages[value] }));
  return (
    <div className="imports-body">
      <div className="toolbar">
        <Tabs label={label} value={page} onChange={onChange} options={options} />
      </div>
      <div className="stack scroll padded">{children}</div>
      {problem && (
        <div className="padded">
          <Problem text={problem} />
        </div>
      )}
    </div>
  );
}
