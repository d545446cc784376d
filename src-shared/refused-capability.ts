/**
 * The client capability that an error for `initialize` names as unknown. The Java SDK up to 0.17 reads
 * capabilities strictly, and so refuses those that 2025-11-25 added.
 */
export function refusedCapability(error: string): string | undefined {
  return /Unrecognized field \\?"(\w+)\\?" \(class [\w.$]*ClientCapabilities/.exec(error)?.[1];
}
