#!/usr/bin/env node
import { runHook } from '../client/hook/run';

// The hook runs on every event of every agent, so the other commands are a bundle of their own that it never loads.
const isHook = process.argv[2] === 'hook' && !process.argv.includes('--help');
if (isHook) runHook(process.argv);
else void import('./program').then(({ runProgram }) => runProgram());
