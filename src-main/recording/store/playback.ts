import type { PlaybackView } from '@shared/api/recordings';
import { isHttp } from './facts';
import { NONE } from './record-index';
import type { Recording } from './recording';

const TICK_MS = 50;
const TABS = new Map<string, 'tools' | 'resources' | 'prompts'>([
  ['tools/call', 'tools'],
  ['resources/read', 'resources'],
  ['prompts/get', 'prompts'],
]);

/** Moves a recording's horizon, by hand or by the clock. At the end there is none, so a growing file shows whole. */
export class Playback {
  private timer?: NodeJS.Timeout;
  /** Between two records the clock is ahead of the last one. */
  private clock?: number;

  constructor(
    private readonly recording: Recording,
    private readonly onChange: (moved: boolean) => void,
  ) {}

  view(): PlaybackView {
    const { index, visible } = this.recording;
    return {
      position: visible,
      total: index.count,
      t: this.clock ?? index.t[visible - 1] ?? 0,
      end: index.t[index.count - 1] ?? 0,
      playing: this.timer !== undefined,
      current: visible > 0 ? this.describe(visible - 1) : undefined,
    };
  }

  seek(position: number): void {
    this.pause();
    this.clock = undefined;
    this.show(position);
  }

  /** HTTP's own records travel with their frames, so a step passes over them. */
  step(by: 1 | -1): void {
    const { index, visible } = this.recording;
    let slot = visible - 1 + by;
    while (slot < index.count && isHttp(index, slot)) slot += by;
    this.seek(Math.max(0, slot + 1));
  }

  play(speed: number): void {
    const { recording } = this;
    this.pause();
    if (recording.horizon === undefined) this.seek(0);
    const from = this.view().t;
    const since = performance.now();
    this.timer = setInterval(() => {
      const { index } = recording;
      this.clock = from + (performance.now() - since) * speed;
      let position = recording.visible;
      while (position < index.count && (index.t[position] ?? 0) <= this.clock) position++;
      if (position === index.count) this.seek(position);
      else this.show(position);
    }, TICK_MS).unref();
    this.onChange(false);
  }

  pause(): void {
    if (!this.timer) return;
    clearInterval(this.timer);
    this.timer = undefined;
    this.onChange(false);
  }

  private show(position: number): void {
    const { recording } = this;
    const before = recording.horizon;
    recording.horizon = position < recording.index.count ? recording.index.seqAt(position - 1) : undefined;
    this.onChange(recording.horizon !== before);
  }

  private describe(slot: number): PlaybackView['current'] {
    const { index } = this.recording;
    const parent = index.parentOf(slot);
    const call = parent === NONE ? slot : parent;
    const tab = TABS.get(index.methodAt(call));
    return { seq: index.seqAt(slot), tab, key: tab && index.nameAt(call) };
  }
}
