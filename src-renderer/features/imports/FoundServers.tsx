import type { ConfigurationView, FoundView, Origin } from '@shared/api/imports';
import { DIALECT_LABELS } from '@shared/hosts';
import { MASK } from '@shared/masking';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { createContext, type ReactNode, use } from 'react';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { Problem } from '../../ui/Notice';
import { type Values, VariableFields } from './VariableFields';

export interface Pick {
  origin: Origin;
  name: string;
  values: Values;
}

export const PicksContext = createContext<[Pick[], (picks: Pick[]) => void]>([[], () => {}]);

/** Tells origins apart on one page, which shows either files or texts. */
export const originKey = (origin: Origin): string => ('file' in origin ? origin.file : origin.text);

function FoundRow({ found, origin, pick }: { found: FoundView; origin: Origin; pick?: Pick }): ReactNode {
  const { name, transport, problem, disabled, savedAs, notes, variables } = found;
  const [picks, setPicks] = use(PicksContext);
  // The command follows what is typed, but a secret is not put on screen.
  const shown = Object.entries(pick?.values ?? {})
    .filter(([, value]) => value)
    .map(([key, value]) => [key, variables.some((each) => each.name === key && each.secret) ? MASK : value]);
  const { data: filled } = useEngine(
    'readConfiguration',
    shown.length > 0 ? { origin, values: Object.fromEntries(shown) } : undefined,
    { keepPrevious: true },
  );
  const { target, details } = filled?.servers.find((each) => each.name === name) ?? found;
  const toggle = (): void =>
    setPicks(pick ? picks.filter((each) => each !== pick) : [...picks, { origin, name, values: {} }]);
  return (
    <li className="imports-found">
      <label className="row">
        <input type="checkbox" disabled={!transport} checked={pick !== undefined} onChange={toggle} />
        <strong className="truncate">{name}</strong>{' '}
        {transport && <Badge>{TRANSPORT_LABELS[transport]}</Badge>}{' '}
        {disabled && <Badge tone="warning">disabled in its host</Badge>}{' '}
        {savedAs && <Badge tone="ok">{savedAs === name ? 'imported' : `imported as ${savedAs}`}</Badge>}
      </label>
      {target && <code>{target}</code>}
      {details.length > 0 && <small className="muted">{details.join(' · ')}</small>}
      {[problem, ...notes].filter(Boolean).map((note) => (
        <small key={note} className="tone-warning">
          {note}
        </small>
      ))}
      {pick && (
        <VariableFields
          variables={variables}
          values={pick.values}
          requiredHint="asked when it starts"
          onChange={(values) => setPicks(picks.map((each) => (each === pick ? { ...pick, values } : each)))}
        />
      )}
    </li>
  );
}

/** One configuration's servers, each with the command that it would run. */
export function FoundServers({
  configuration: { host, file, servers, problem },
  origin,
}: {
  configuration: ConfigurationView;
  origin: Origin;
}): ReactNode {
  const [picks, setPicks] = use(PicksContext);
  const usable = servers.filter(({ transport }) => transport);
  const isOwn = (pick: Pick): boolean => originKey(pick.origin) === originKey(origin);
  const own = new Map(picks.filter(isOwn).map((pick) => [pick.name, pick]));
  const rest = usable.filter(({ name }) => !own.has(name));
  const toggleAll = (): void =>
    setPicks(
      rest.length > 0
        ? [...picks, ...rest.map(({ name }) => ({ origin, name, values: {} }))]
        : picks.filter((pick) => !isOwn(pick)),
    );
  return (
    <section className="imports-file" aria-label={[DIALECT_LABELS[host], file].join(' ').trim()}>
      <div className="row">
        <h3>{host === 'registry' ? 'Ways to run it' : DIALECT_LABELS[host]}</h3>
        <small className="muted grow truncate" title={file}>
          {file}
        </small>
        {usable.length > 1 && (
          <button type="button" className="link" onClick={toggleAll}>
            {rest.length > 0 ? 'Choose all' : 'Choose none'}
          </button>
        )}
      </div>
      <Problem text={problem} />
      {servers.length === 0 && !problem && <p className="muted">There is no server in it.</p>}
      {servers.length > 0 && (
        <ul>
          {servers.map((found, position) => (
            <FoundRow key={position} found={found} origin={origin} pick={own.get(found.name)} />
          ))}
        </ul>
      )}
    </section>
  );
}
