import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { repositoryName, repositoryOf } from './repository';

test.each([
  ['https://git.example.com/acme/shop.git', 'acme/shop'],
  ['git@git.example.com:acme/shop.git', 'acme/shop'],
  ['ssh://git@git.example.com:2222/acme/tools/shop', 'acme/tools/shop'],
  ['https://me:p/a@ss@git.example.com/acme/shop?token=secret', 'acme/shop'],
  ['/srv/git/shop.git/', 'shop'],
  ['C:\\work\\shop', 'shop'],
])('names %s as %s', (remote, name) => expect(repositoryName(remote)).toBe(name));

test('reads what Git writes for a repository, a worktree and a detached head', () => {
  const root = mkdtempSync(join(tmpdir(), 'turntree-test-'));
  const shop = join(root, 'shop');
  const git = (line: string) =>
    execFileSync('git', line.split(' '), { cwd: root, env: { PATH: process.env.PATH, HOME: root }, stdio: 'ignore' });
  try {
    git('init -b main shop');
    git('-C shop -c user.name=dev -c user.email=dev@example.com commit --allow-empty -m first');
    git('-C shop worktree add -b fix/cart ../fix');
    expect(repositoryOf(join(shop, 'src', 'gone'))).toEqual({ repository: 'shop', branch: 'main' });
    git('-C shop remote add fork git@git.example.com:dev/shop.git');
    git('-C shop remote add origin git@git.example.com:acme/shop.git');
    git('-C shop checkout --detach');
    expect(repositoryOf(shop)).toEqual({ repository: 'acme/shop' });
    expect(repositoryOf(join(root, 'fix'))).toEqual({ repository: 'acme/shop', branch: 'fix/cart' });
  } finally {
    rmSync(root, { recursive: true });
  }
});
