import { z } from 'zod';
import { DISPLAY_MODES, type DisplayMode } from '../mcp-apps/definitions';
import type { Permission } from '../mcp-apps/sandbox';
import { seq, session, takes } from './procedure';

/** The part of the specification's `hostContext` that the page decides. */
const context = z
  .object({
    theme: z.enum(['light', 'dark']),
    locale: z.string(),
    displayMode: z.enum(DISPLAY_MODES),
    containerDimensions: z.record(z.string(), z.number()),
    platform: z.enum(['desktop', 'mobile']),
    styles: z.object({ variables: z.record(z.string(), z.string()) }),
  })
  .partial();
export type ViewContext = z.infer<typeof context>;

export interface OpenedView {
  url: string;
  permissions: Permission[];
  /** What it may reach. */
  origins: string[];
  prefersBorder?: boolean;
  /** Its requests are answered from the recording, and it reaches no origin. */
  offline: boolean;
}

/** Something that the view may do only if the user agrees. */
export interface ViewAsk {
  id: number;
  /** It ends the sentence "The view wants to …". */
  wish: string;
  action: string;
  risky?: boolean;
  link?: string;
  detail?: string;
}

export interface ViewState {
  /** Why it no longer runs. */
  ended?: string;
  displayMode: DisplayMode;
  modes: DisplayMode[];
  /** The height that it asked for. */
  height?: number;
  ask?: ViewAsk;
  /** Its latest `ui/update-model-context`, and its latest `ui/message` requests, as text. */
  modelContext?: string;
  chat: string[];
  /** The latest few, each once. `seq` is its row, in a live session. */
  problems: { message: string; seq?: number }[];
}

/** The page names each view that it opens, so that it can close one that is still opening. */
const view = z.string();

export const mcpAppProcedures = {
  /** Opens the view of the call `seq`, in place of any other. `partialInput` streams the arguments first. */
  openView: takes({ view, session, seq, context, partialInput: z.boolean() }).gives<OpenedView>(),
  /** What the view posted, as JSON text. */
  fromView: takes({ view, text: z.string() }).gives(),
  /** Waits for messages to post to the view, or for a new state. */
  viewUpdates: takes({ view }).gives<{ messages: string[]; state: ViewState }>(),
  changeViewContext: takes({ view, context }).gives(),
  respondToViewAsk: takes({ view, ask: z.number(), allowed: z.boolean() }).gives(),
  /** With `teardown`, the view is told first and gets a moment to respond. */
  closeView: takes({ view, reason: z.string(), teardown: z.boolean() }).gives(),
  /** Opens DevTools on what is at this point of the page. */
  inspectView: takes({ x: z.number(), y: z.number() }).gives(),
};
