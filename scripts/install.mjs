// Lets `npm start` and `npm test` work on a fresh clone. Uses nothing outside Node.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
