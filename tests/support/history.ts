// Reads a recording's transcripts as `turntree import` does, with no server.
import type { Capture } from '../../collector-processor/client/connection';
import { LineWriter } from '../../collector-processor/client/import/lines';
import { HISTORY_READERS } from '../../collector-processor/vendors/history-readers';
import { removeFolder, scratchFolder } from './collector';
import type { Request } from './recordings';

/** One request for each file that `writeHome` lays out. */
export async function historyRequests(
  writeHome: (home: string) => void,
  capture: Capture = 'full',
  damage: string[] = [],
) {
  const home = scratchFolder();
  writeHome(home);
  const writer = new LineWriter({ endpoint: '', capture });
  const report = (message: string) => void damage.push(message);
  const requests: Request[] = [];
  for (const reader of HISTORY_READERS) {
    for (const path of await reader.files(home, {})) {
      const lines: string[] = [];
      for await (const entries of reader.read(path, report))
        lines.push(...entries.map((entry) => writer.line(entry, report)));
      requests.push({
        path: `/v1/history/${reader.vendor}`,
        headers: {},
        body: lines.join('\n').replaceAll(home, '/home/dev'),
      });
    }
  }
  removeFolder(home);
  return requests;
}
