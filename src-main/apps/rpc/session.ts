import type { RecordingOutline } from '@shared/api/recordings';
import type { Topic } from '@shared/api/topics';
import type { SessionSummary } from '@shared/api/workspace';
import { targetOf } from '@shared/describe-server';
import { messageOf } from '@shared/format';
import { isHandshakeMethod } from '@shared/protocol-versions';
import type { Findings } from '../../analysis/rules/findings';
import { mutedRules } from '../../analysis/rules/muting';
import { summaryAt } from '../../recording/store/summaries';
import type { Arrival, Recording } from '../../recording/store/recording';
import { titleOf } from '../../recording/store/title';
import { connectionState } from '../../recording/flows/peer';

/** Past this many records in one beat, the window hears of them at the beat's end. Nobody reads faster. */
const FLOOD_RECORDS = 500;
const BEAT_MS = 200;

/** A recording that the window has open. */
export abstract class Session {
  /** What was started for this session's sake, and ends with it. */
  readonly dependents = new Set<{ close(): Promise<void> }>();
  readonly recording: Recording;
  readonly findings: Findings;
  /** Where the window serves it as a mock, while that runs. */
  url?: string;
  askedFrame?: SessionSummary['askedFrame'];
  /** Set for a file that had ended when it was opened. */
  protected outline?: RecordingOutline;
  private readonly topics: Record<'log' | 'calls' | 'lists' | 'findings', Topic>;
  /** The methods that have had a response. */
  private readonly respondedTo = new Set<string>();
  private recordsInBeat = 0;
  private readonly held = new Set<Topic>();

  constructor(
    readonly id: string,
    { recording, findings }: { recording: Recording; findings: Findings },
    protected readonly changed: (topic: Topic) => void,
  ) {
    this.topics = {
      log: `log:${id}`,
      calls: `calls:${id}`,
      lists: `lists:${id}`,
      findings: `findings:${id}`,
    };
    this.recording = recording;
    this.findings = findings;
    findings.onChange = () => {
      this.paced(this.topics.findings);
      this.paced(this.topics.log);
    };
    mutedRules(recording.header.server.name).then(
      (rules) => findings.mute(rules),
      (error: unknown) => (findings.fault = `No rule is muted, because ${messageOf(error)}`),
    );
    recording.observe((arrival) => this.announce(arrival));
    recording.annotations.onChange = () => {
      recording.revision++;
      for (const topic of ['workspace', 'recordings', this.topics.log] as const) changed(topic);
    };
  }

  abstract close(): Promise<void>;

  /** The name under which its server's muted rules are kept. */
  get serverName(): string {
    return this.recording.header.server.name;
  }

  summary(): SessionSummary {
    const { header, path, notices, annotations } = this.recording;
    const state = connectionState(this.recording);
    const name = titleOf(header, state.peer?.clientInfo);
    return {
      id: this.id,
      name,
      label: annotations.name ?? this.outline?.title ?? name,
      live: false,
      source: header.source,
      target: targetOf(header.server),
      skipsVerification: header.server.tls?.skipVerification === true,
      path,
      started: header.started,
      notices,
      askedFrame: this.askedFrame,
      ...state,
    };
  }

  /** For a change that may touch any view, such as a new horizon. */
  changedAll(): void {
    this.changed('workspace');
    for (const topic of Object.values(this.topics)) this.changed(topic);
  }

  private announce({ record }: Arrival): void {
    const { kind, method = '' } = summaryAt(this.recording, record.seq) ?? {};
    if (this.recordsInBeat++ === 0) setTimeout(() => this.endBeat(), BEAT_MS);
    this.paced(this.topics.log);
    if (record.type === 'app-message') return;
    if (kind === 'connection' || kind === 'oauth' || isHandshakeMethod(method)) return this.changedAll();
    if (kind === 'stderr' || method === 'notifications/message') return;
    this.paced(this.topics.calls);
    // A modern host need not open with a handshake, and is then known by its first call to get a response.
    if (kind === 'response' && !this.respondedTo.has(method)) {
      this.respondedTo.add(method);
      this.paced('workspace');
    }
    if (method.endsWith('/list') || kind === 'processStart' || kind === 'processExit')
      for (const topic of [this.topics.lists, this.topics.findings]) this.paced(topic);
  }

  private paced(topic: Topic): void {
    if (this.recordsInBeat > FLOOD_RECORDS) this.held.add(topic);
    else this.changed(topic);
  }

  private endBeat(): void {
    this.recordsInBeat = 0;
    for (const topic of this.held) this.changed(topic);
    this.held.clear();
  }
}
