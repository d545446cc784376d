// What a filter may ask about the records of a log. Records are addressed by their slot in the index.

export type SlotTest = (slot: number) => boolean;

export const TRAITS = {
  request: 'Requests',
  response: 'Responses',
  notification: 'Notifications',
  error: 'Error responses, failed calls and anything else that went wrong',
  pending: 'Requests that still wait for a response, or for their task',
  invalid: 'Frames that are not valid JSON-RPC',
  stderr: "The server's stderr",
  http: 'HTTP requests, responses and stream events',
  app: 'The messages and events of views, and the requests that were sent for them',
  finding: 'Records with a finding',
  intercepted: 'Calls that a rule or a lock acted on, and what was done to them',
  noted: 'Records with a note of yours',
} as const;

export type Trait = keyof typeof TRAITS;
export type TextField = 'method' | 'name' | 'id';
export type NumberField = 'status' | 'duration' | 'size' | 'time';

export interface Subject {
  /** An `id` is given as JSON text. */
  text(field: TextField, accepts: (value: string) => boolean): SlotTest;
  /** The reader gives NaN for a record that has no such number. */
  number(field: NumberField): (slot: number) => number;
  trait(trait: Trait): SlotTest;
  from(side: 'client' | 'server'): SlotTest;
  contains(text: string): SlotTest;
}

/** One term with its value understood, ready to run on any log. */
export type Predicate = (subject: Subject) => SlotTest;
