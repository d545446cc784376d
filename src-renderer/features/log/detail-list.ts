// What the detail pane holds besides its tabs. An entry that does not apply to a record renders nothing.
import type { ComponentType } from 'react';
import { CompareAction } from '../compare/CompareAction';
import { FindingsSection } from '../findings/record-findings';
import { NoteAction, NoteSection } from '../recordings/Notes';
import { OpenInFormAction } from '../tap/OpenInFormAction';
import { CopyAction, EditAndResendAction, ResendAction, SaveAction } from './actions';
import type { DetailSubject } from './detail-subject';

/** Shown under the tabs, above whichever of them is open. */
export const DETAIL_SECTIONS: ComponentType<DetailSubject>[] = [NoteSection, FindingsSection];

/** Each is an `IconButton` at the pane's right edge. */
export const DETAIL_ACTIONS: ComponentType<DetailSubject>[] = [
  OpenInFormAction,
  ResendAction,
  EditAndResendAction,
  NoteAction,
  CompareAction,
  CopyAction,
  SaveAction,
];
