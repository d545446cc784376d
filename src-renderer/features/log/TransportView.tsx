import type { TransportSection } from '@shared/api/log';
import { Fragment, type ReactNode } from 'react';

export function TransportView({ sections }: { sections: TransportSection[] }): ReactNode {
  return (
    <div className="scroll padded stack log-transport" tabIndex={0}>
      {sections.map(({ title, fields }, section) => (
        <Fragment key={section}>
          <h3>{title}</h3>
          <dl className="mono">
            {fields.map(([name, value], field) => (
              <Fragment key={field}>
                <dt className="muted">{name}</dt>
                <dd>{value}</dd>
              </Fragment>
            ))}
          </dl>
        </Fragment>
      ))}
    </div>
  );
}
