import type { CallView } from '@shared/api/calls';
import { clip } from '@shared/format';
import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CatalogLayout } from '../../widgets/catalog/CatalogLayout';
import type { Row } from '../../widgets/catalog/entries';
import { EntryFacts } from '../../widgets/catalog/EntryFacts';
import { Marks } from '../../widgets/catalog/Marks';
import { RowList } from '../../widgets/catalog/RowList';
import { useEngine } from '../../core/use-engine';
import { ResultPane } from '../../widgets/result/ResultPane';
import { useSession } from '../../core/session-context';
import type { Tone } from '../../ui/Badge';
import { Empty } from '../../ui/Empty';

const TONES = new Map<string, Tone>([
  ['working', 'accent'],
  ['input_required', 'warning'],
  ['completed', 'ok'],
  ['failed', 'error'],
]);

function rowOf({ seq, name, method, task }: CallView): Row {
  const status = task?.status ?? '';
  return {
    id: String(seq),
    name: name ?? method,
    detail: task?.statusMessage ?? task?.taskId,
    marks: [{ text: clip(status, 40), tone: TONES.get(status) }],
  };
}

function TaskDetails({ call }: { call: CallView }): ReactNode {
  const session = useSession();
  const { data: args } = useEngine('callArguments', { session: session.id, seq: call.seq });
  const { name, marks } = rowOf(call);
  return (
    <div className="pane">
      <div className="entry-heading">
        <h2 className="mono truncate">{clip(name, 300)}</h2>
        <Marks marks={marks} />
      </div>
      <div className="scroll entry-body" tabIndex={0}>
        <EntryFacts
          facts={{
            'Task id': call.task?.taskId,
            Message: call.task?.statusMessage,
            Started: new Date(Date.parse(session.started) + call.t).toLocaleTimeString(),
            Method: call.method,
            Arguments: args,
          }}
        />
      </div>
    </div>
  );
}

export function TasksPane(): ReactNode {
  const { id: session, live } = useSession();
  const { data: tasks, error } = useEngine('tasks', { session }, { topic: `calls:${session}` });
  const [picked, setPicked] = useState<string>();
  if (error) return <Empty title="The tasks cannot be shown">{error}</Empty>;
  if (!tasks) return null;

  const call = tasks.find((task) => String(task.seq) === picked) ?? tasks[0];
  if (!call)
    return (
      <Empty icon={ListChecks} title="No tasks">
        {live ? 'A tool call that the server runs as a task shows up here.' : 'None up to this point.'}
      </Empty>
    );
  return (
    <CatalogLayout
      list={
        <div className="pane task-list">
          <RowList label="Tasks" rows={tasks.map(rowOf)} selected={String(call.seq)} onSelect={setPicked} />
        </div>
      }
      form={<TaskDetails call={call} />}
      result={<ResultPane call={call} />}
    />
  );
}
