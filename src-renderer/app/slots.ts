import type { Slots } from '../core/slots';
import { CompareAction } from '../features/compare/CompareAction';
import { CopyCall } from '../features/edit-loop/CopyCall';
import { SaveCall } from '../features/edit-loop/SaveCall';
import { ShareDialog } from '../features/export/ShareDialog';
import { DockedInputRequest } from '../features/input-requests/DockedInputRequest';
import { CopyAction, EditAndResendAction, ResendAction, SaveAction } from '../features/log/actions';
import { NoteAction, NoteSection } from '../features/recordings/Notes';
import { OpenInFormAction } from '../features/tap/OpenInFormAction';
import { TryLive } from '../features/tap/TryLive';
import { FindingsSection } from '../widgets/findings/record-findings';

export const SLOTS: Slots = {
  detailSections: [NoteSection, FindingsSection],
  detailActions: [
    OpenInFormAction,
    ResendAction,
    EditAndResendAction,
    NoteAction,
    CompareAction,
    CopyAction,
    SaveAction,
  ],
  toolActions: [SaveCall],
  toolCopy: [CopyCall],
  recordedCall: [TryLive],
  resultViews: [],
  resultActions: [],
  resultSections: [],
  resultDock: [DockedInputRequest],
  shareDialog: [ShareDialog],
};
