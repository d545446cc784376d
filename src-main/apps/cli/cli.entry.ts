#!/usr/bin/env node
import Module from 'node:module';
import { unhide } from '../../platform/own-arguments';

// Node 22 and later keep compiled code for the next start, if told before it is loaded.
(Module as { enableCompileCache?(): unknown }).enableCompileCache?.();
const { main } = await import('./main');

process.exitCode = await main(process.argv.slice(2).map(unhide));
