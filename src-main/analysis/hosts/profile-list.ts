import type { Profile } from './profile';
import { anthropic } from './profiles/anthropic';
import { bedrock } from './profiles/bedrock';
import { claudeCode } from './profiles/claude-code';
import { claudeDesktop } from './profiles/claude-desktop';
import { python, typescript1, typescript2 } from './profiles/clients';
import { codex } from './profiles/codex';
import { cursor } from './profiles/cursor';
import { gemini } from './profiles/gemini';
import { geminiCli } from './profiles/gemini-cli';
import { openai } from './profiles/openai';
import { opencode } from './profiles/opencode';
import { vscode } from './profiles/vscode';
import { windsurf } from './profiles/windsurf';

/** In the order of the report: hosts, model APIs, clients. */
export const PROFILES: Profile[] = [
  claudeCode,
  codex,
  geminiCli,
  opencode,
  vscode,
  cursor,
  claudeDesktop,
  windsurf,
  openai,
  anthropic,
  gemini,
  bedrock,
  typescript1,
  typescript2,
  python,
];
