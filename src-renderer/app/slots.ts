import type { Slots } from '../core/slots';
import { CompareAction } from '../features/compare/CompareAction';
import { CopyCall } from '../features/edit-loop/CopyCall';
import { SaveCall } from '../features/edit-loop/SaveCall';
import { ShareDialog } from '../features/export/ShareDialog';
import { MODEL_RESULT } from '../features/hosts/ModelResult';
import { DockedInputRequest } from '../features/input-requests/DockedInputRequest';
import { HoldAction, OverrideAction } from '../features/intercept/actions';
import { InterceptSection } from '../features/intercept/InterceptSection';
import { CallManyTimes } from '../features/load/CallManyTimes';
import {
  BugReportAction,
  CopyActions,
  CopyCommandAction,
  FilterAction,
  SaveActions,
  SendAgainActions,
} from '../features/log/actions';
import { appResultView } from '../features/mcp-apps/app-result-view';
import { NoteAction, NoteSection } from '../features/recordings/Notes';
import { OpenInFormAction } from '../features/tap/OpenInFormAction';
import { TryLive } from '../features/tap/TryLive';
import { SaveTestAction, SaveTestButton } from '../features/tests/actions';
import { ASSERT_VIEW } from '../features/tests/AssertView';
import { MenuSeparator } from '../ui/ContextMenu';
import { FindingsSection } from '../widgets/findings/record-findings';

export const SLOTS: Slots = {
  detailSections: [NoteSection, InterceptSection, FindingsSection],
  frameMenu: [
    OpenInFormAction,
    SendAgainActions,
    HoldAction,
    OverrideAction,
    FilterAction,
    MenuSeparator,
    CopyCommandAction,
    BugReportAction,
    CopyActions,
    MenuSeparator,
    NoteAction,
    CompareAction,
    SaveTestAction,
    SaveActions,
  ],
  toolActions: [SaveCall, CallManyTimes],
  toolCopy: [CopyCall],
  recordedCall: [TryLive],
  resultViews: [appResultView, MODEL_RESULT, ASSERT_VIEW],
  resultActions: [SaveTestButton],
  resultSections: [],
  resultDock: [DockedInputRequest],
  shareDialog: [ShareDialog],
};
