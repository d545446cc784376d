import { splitCommandLine } from '@shared/command-line';
import { DEFAULT_CONNECT_SECONDS, DEFAULT_TIMEOUT_SECONDS } from '@shared/limits';
import { looksSecret } from '@shared/masking';
import { LOG_LEVELS, PROTOCOL_VERSIONS } from '@shared/protocol-versions';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { Segmented } from '../../ui/Choices';
import { type Column, RowsEditor } from '../../ui/RowsEditor';
import type { Draft } from './draft';
import { ChoiceSetting, Setting, SwitchSetting, TextSetting, useDraft } from './settings-controls';

export const ROOT_COLUMNS: Column[] = [
  { label: 'Root URI', placeholder: 'file:///path/to/project', grow: 2 },
  { label: 'Root name', placeholder: 'name (optional)' },
];

const pairColumns = (noun: string): Column[] => [
  { label: `${noun} name`, placeholder: 'name', grow: 2 },
  { label: `${noun} value`, placeholder: 'value', grow: 3, concealed: ([name = '']) => looksSecret(name) },
];

/** What splitting the command would change, if a whole line was typed there. */
function splitOf({ command: line, args, env }: Draft): Partial<Draft> | undefined {
  try {
    const split = splitCommandLine(line);
    if (split.command === line.trim()) return undefined;
    const added = split.args.map((argument) => [argument]);
    return { command: split.command, args: [...added, ...args], env: [...env, ...Object.entries(split.env)] };
  } catch {
    return undefined;
  }
}

function CommandFields(): ReactNode {
  const { draft, change } = useDraft();
  const { data: folder } = useEngine('defaultFolder', {});
  const split = splitOf(draft);
  return (
    <>
      <TextSetting field="command" placeholder="node" />
      {split && (
        <Setting>
          <button type="button" className="link" onClick={() => change(split)}>
            Split this line into a command and its arguments
          </button>
        </Setting>
      )}
      <Setting label="Arguments">
        <RowsEditor
          noun="argument"
          columns={[{ label: 'Argument', placeholder: 'empty' }]}
          rows={draft.args}
          onChange={(args) => change({ args })}
        />
      </Setting>
      <TextSetting field="cwd" as="folder" placeholder={folder} />
      <Setting label="Environment">
        <RowsEditor
          noun="variable"
          columns={pairColumns('Variable')}
          rows={draft.env}
          onChange={(env) => change({ env })}
        />
      </Setting>
      <TextSetting field="envFile" as="file" placeholder=".env" />
      <SwitchSetting
        field="minimalEnv"
        label="Minimal environment, as hosts give"
        hint="For a server that works in a terminal but not in its host."
      />
    </>
  );
}

function UrlFields(): ReactNode {
  const { draft, change } = useDraft();
  return (
    <>
      <TextSetting
        field="url"
        placeholder="https://example.com/mcp"
        hint="Also ws://, wss://, tcp://host:port and unix:///path."
      />
      <Setting label="Headers">
        <RowsEditor
          noun="header"
          columns={pairColumns('Header')}
          rows={draft.headers}
          onChange={(headers) => change({ headers })}
        />
      </Setting>
      <ChoiceSetting
        field="transport"
        label="HTTP transport"
        options={[
          ['auto', 'Detect'],
          ['http', 'Streamable HTTP'],
          ['sse', 'HTTP+SSE'],
        ]}
      />
    </>
  );
}

export function ConnectionFields(): ReactNode {
  const { draft, change } = useDraft();
  return (
    <>
      <TextSetting field="name" placeholder="the server's own" />
      <Setting label="Transport">
        <Segmented
          label="Transport"
          value={draft.kind}
          onChange={(kind) => change({ kind })}
          options={[
            { value: 'command', label: 'Command' },
            { value: 'url', label: 'URL' },
          ]}
        />
      </Setting>
      {draft.kind === 'command' ? <CommandFields /> : <UrlFields />}
    </>
  );
}

export function TlsFields(): ReactNode {
  return (
    <>
      <TextSetting
        field="caFile"
        as="file"
        placeholder="PEM file"
        hint="Trusted beside the system's authorities."
      />
      <TextSetting field="certFile" as="file" placeholder="PEM file" />
      <TextSetting field="keyFile" as="file" placeholder="PEM file" />
      <SwitchSetting
        field="skipVerification"
        label="Skip verification"
        hint="Anyone between you and the server can then read and change the traffic, credentials included."
      />
    </>
  );
}

export function ProtocolFields(): ReactNode {
  return (
    <>
      <ChoiceSetting
        field="protocol"
        label="Protocol version"
        options={[
          ['auto', 'Detect'],
          ...PROTOCOL_VERSIONS.toReversed().map(
            (protocolVersion) => [protocolVersion, protocolVersion] as const,
          ),
        ]}
      />
      <TextSetting
        field="timeoutSeconds"
        placeholder={String(DEFAULT_TIMEOUT_SECONDS)}
        hint="Seconds that a request may go without a response or progress."
      />
      <TextSetting
        field="connectTimeoutSeconds"
        placeholder={String(DEFAULT_CONNECT_SECONDS)}
        hint="Seconds that initialization may take."
      />
      <ChoiceSetting
        field="logLevel"
        label="Log level"
        options={[['', 'Not set'], ...LOG_LEVELS.map((level) => [level, level] as const)]}
      />
      <TextSetting
        field="transportModule"
        as="file"
        placeholder="none"
        hint="Your own JavaScript module, which carries the frames. It runs with your rights."
      />
    </>
  );
}

export function ClientFields(): ReactNode {
  const { draft, change } = useDraft();
  return (
    <>
      <TextSetting field="clientName" placeholder="wirelens" />
      <ChoiceSetting
        field="apps"
        label="MCP Apps"
        options={[
          ['', 'Declared by the window and by check'],
          ['on', 'Declared by every command'],
          ['off', 'Off, as in a host without Apps'],
        ]}
      />
      <TextSetting
        field="capabilities"
        as="lines"
        placeholder='{ "roots": {} }'
        hint="Replaces what Wirelens would declare. {} declares none."
      />
      <TextSetting
        field="extensions"
        as="lines"
        placeholder='{ "com.example/feature": {} }'
        hint="Added to the declared extensions."
      />
      <TextSetting
        field="meta"
        as="lines"
        placeholder='{ "traceparent": "00-…" }'
        hint="Added to every request."
      />
      <Setting label="Roots">
        <RowsEditor
          noun="root"
          columns={ROOT_COLUMNS}
          rows={draft.roots}
          onChange={(roots) => change({ roots })}
        />
      </Setting>
    </>
  );
}
