import type { ApiContext } from './route';

export async function prometheusText(context: ApiContext): Promise<string> {
  return `turntree_pending_records ${(await context.status()).pending}\n`;
}
