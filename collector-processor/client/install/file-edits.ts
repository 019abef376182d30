// Pure: a file's text and a plan in, the new text out.
import { asArray } from '../../record/values';
import { UserError } from '../../user-error';
import type { Change, FilePlan, SettingPath } from '../../vendors/setup';
import { findOwnHooks } from '../../vendors/setup-hooks';
import type { FileReceipt } from './receipts';
import { isSame, Settings, valueAt } from './settings';

export function applyPlan(vendor: string, plan: FilePlan, before: string | undefined): FileReceipt {
  if ('text' in plan) {
    if (before !== undefined && before !== plan.text && !isOwnFile(before)) {
      throw new UserError(`${plan.path} is left as it is: Turntree did not write it. Move it away, and install again.`);
    }
    return { plan, after: plan.text, replaced: [] };
  }
  const settings = new Settings(plan.path, before);
  const original = settings.value;
  const replaced = new Map<string, FileReceipt['replaced'][number]>();
  // Hooks from an install that we have no receipt of would run twice.
  removeOwnHooks(settings, vendor);
  for (const change of plan.changes) {
    for (let depth = 1; depth <= change.path.length; depth++) {
      const path = change.path.slice(0, depth);
      const value = valueAt(original, path);
      if (value == null || ('set' in change && depth === change.path.length))
        replaced.set(JSON.stringify(path), { path, value });
    }
    if ('set' in change) settings.set(change.path, change.set);
    else settings.set([...change.path, asArray(settings.get(change.path))?.length ?? 0], change.add);
  }
  return { plan, before, after: settings.text, replaced: [...replaced.values()] };
}

/** The text without what we added, or undefined for no file. What the user has changed since stays. */
export function revert(vendor: string, receipt: FileReceipt, current: string | undefined): string | undefined {
  const { plan } = receipt;
  if (current === undefined || 'text' in plan) return undefined;
  const isUntouched = current === receipt.after;
  if (isUntouched && receipt.before === undefined) return undefined;
  const settings = new Settings(plan.path, isUntouched ? receipt.before : current);
  removeOwnHooks(settings, vendor);
  if (isUntouched) return settings.text;

  for (const { path, value } of receipt.replaced.toReversed()) {
    const change = plan.changes.find((change) => 'set' in change && isSame([...change.path], [...path]));
    if (change ? !holds(settings, change) : !isEmpty(settings, path)) continue;
    if (value === undefined) settings.remove(path);
    else settings.set(path, value);
  }
  return receipt.before === undefined && /^\s*(\{\s*\})?\s*$/.test(settings.text) ? undefined : settings.text;
}

/** Whether the file still has all that the plan put there. */
export function isInPlace(plan: FilePlan, current: string | undefined): boolean {
  if ('text' in plan) return current === plan.text;
  const settings = new Settings(plan.path, current);
  return plan.changes.every((change) => holds(settings, change));
}

export function removeOwnHooks(settings: Settings, vendor: string): void {
  for (const path of findOwnHooks(settings.value, vendor)) settings.remove(path);
}

function holds(settings: Settings, change: Change): boolean {
  const value = settings.get(change.path);
  return 'set' in change ? isSame(value, change.set) : (asArray(value) ?? []).some((item) => isSame(item, change.add));
}

function isEmpty(settings: Settings, path: SettingPath): boolean {
  const value = settings.get(path);
  return isSame(value, {}) || isSame(value, []);
}

/** A file that is wholly ours says so. */
export function isOwnFile(text: string): boolean {
  return text.includes('Written by `turntree install`');
}
