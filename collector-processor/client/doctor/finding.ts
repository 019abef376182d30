/** One link of the chain, as `turntree doctor` found it. Only `fail` makes the command fail. */
export interface Finding {
  level: 'ok' | 'warn' | 'fail';
  subject: string;
  /** Unless all is well, it ends with the fix. */
  text: string;
}

export function findingsAbout(subject: string): Record<Finding['level'], (text: string) => Finding> {
  const make = (level: Finding['level']) => (text: string) => ({ level, subject, text });
  return { ok: make('ok'), warn: make('warn'), fail: make('fail') };
}
