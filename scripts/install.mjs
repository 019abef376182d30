// Lets `npm start`, `npm test` and an install from a Git URL work on a fresh clone. Uses nothing outside Node.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// During `npm install -g`, npm passes its own `-g` on to every npm below it.
const command = 'npm ci --include=dev --include=optional --ignore-scripts --global=false --location=project';
if (!existsSync('node_modules/esbuild')) execSync(command, { stdio: 'inherit' });
