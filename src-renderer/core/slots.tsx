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
  /** What can be done with the record in the detail pane. */
  detailActions: DetailSubject;
  /** Beside Call, in a live session. */
  toolActions: ToolCall;
  /** Beside Call, in a recording too. */
  toolCopy: ToolCall;
  /** In place of Call, in a recording. */
  recordedCall: { call: CallView };
  shareDialog: { session: string; onClose: () => void };
}

/** A component that does not apply to its props renders nothing. */
export type Slots = { [Name in keyof SlotProps]: ComponentType<SlotProps[Name]>[] };

let slots: Slots;

export function fillSlots(contents: Slots): void {
  slots = contents;
}

export function Slot<Name extends keyof Slots>(slot: { name: Name; props: SlotProps[Name] }): ReactNode {
  return slots[slot.name].map((Content, position) => <Content key={position} {...slot.props} />);
}
