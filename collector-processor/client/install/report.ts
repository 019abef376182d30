import { createTwoFilesPatch } from 'diff';
import { MASK } from '../../redact/patterns';
import { Redactor } from '../../redact/redactor';
import type { Plan } from '../../vendors/setup';
import type { Edit } from './disk';

export function reportPlan({ notes, warnings, problems, steps }: Plan): void {
  for (const [label, lines] of Object.entries({ Note: notes, Warning: warnings, Problem: problems, 'To do': steps })) {
    for (const line of lines) console.log(`  ${label}: ${line}`);
  }
}

/** A dry run shows each change as a diff, with secrets masked. */
export function reportEdits(edits: Edit[], dryRun: boolean | undefined, token: string | undefined): void {
  for (const { path, current, next } of edits) {
    if (current === next) console.log(`  Unchanged: ${path}`);
    else if (!dryRun)
      console.log(`  ${next === undefined ? 'Removed' : current === undefined ? 'Created' : 'Updated'}: ${path}`);
    else {
      const patch = createTwoFilesPatch(path, path, current ?? '', next ?? '', undefined, undefined, { context: 2 });
      const masked = patch
        .replace(/^=+\n/, '')
        .trimEnd()
        .split('\n')
        .map((line) => new Redactor().mask(line))
        .join('\n');
      console.log(token ? masked.replaceAll(token, MASK) : masked);
    }
  }
}
