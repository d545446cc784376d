import type { CallView } from '@shared/api/calls';
import type { ComponentType, ReactNode } from 'react';
import type { DetailSubject } from './detail-subject';

interface ToolCall {
  tool: string;
  args: string;
}

/** The places where one feature shows what another contributes, each with the props that it hands over. */
interface SlotProps {
  /** Under the detail pane's tabs, above whichever of them is open. */
  detailSections: DetailSubject;
  /** The menu of a log row and of the detail pane. Each renders a `ContextMenuItem`. */
  frameMenu: DetailSubject;
  /** Beside Call, in a live session. */
  toolActions: ToolCall;
  /** Beside Call, in a recording too. */
  toolCopy: ToolCall;
  /** In place of Call, in a recording. */
  recordedCall: { call: CallView };
  /** In Result's heading, once the call has a response. */
  resultActions: { call: CallView };
  /** In Result, above whichever view of the response is open. */
  resultSections: { call: CallView };
  /** At the foot of Result, with or without a response. */
  resultDock: { call: CallView };
  shareDialog: { session: string; onClose: () => void };
}

/** A way to show a response in Result, beside Content, Structured and Raw. */
export interface ResultViewSlot {
  id: string;
  label: string;
  /** It stands before Content, so Result opens on it. */
  first?: boolean;
  /** It starts with the call, fills the pane, and keeps running behind the other views. */
  lasts?: boolean;
  /** A hook. */
  useApplies: (call: CallView) => boolean;
  View: ComponentType<{ call: CallView }>;
}

/** A component that does not apply to its props renders nothing. */
export type Slots = { [Name in keyof SlotProps]: ComponentType<SlotProps[Name]>[] } & {
  resultViews: ResultViewSlot[];
};

let slots: Slots;

export function fillSlots(contents: Slots): void {
  slots = contents;
}

/** The list is filled once, so the hooks run in the same order each time. */
export function useResultViews(call: CallView): ResultViewSlot[] {
  return slots.resultViews.filter((view) => view.useApplies(call));
}

export function Slot<Name extends keyof SlotProps>(slot: { name: Name; props: SlotProps[Name] }): ReactNode {
  const contents = slots[slot.name] as ComponentType<SlotProps[Name]>[];
  return contents.map((Content, position) => <Content key={position} {...slot.props} />);
}
