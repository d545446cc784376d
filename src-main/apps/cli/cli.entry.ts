#!/usr/bin/env node
import { unhide } from '../../platform/own-arguments';
import { main } from './main';

process.exitCode = await main(process.argv.slice(2).map(unhide));
