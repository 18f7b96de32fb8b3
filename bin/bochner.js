#!/usr/bin/env node
import { createRequire } from 'node:module';
import { main } from '@bochner/cli';

await main(createRequire(import.meta.url)('../package.json').version);
