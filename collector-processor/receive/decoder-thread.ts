// The entry of a decoding thread. It must never load the embedded engine, which crashes when such a thread ends.
import { parentPort, workerData } from 'node:worker_threads';
import { Redactor } from '../redact/redactor';
import { decodeBundle, type Bundle } from './decode';
import { movable } from './movable';

const redactor = new Redactor(workerData as RegExp[]);

parentPort!.on('message', (bundle: Bundle) => {
  const decoded = decodeBundle(bundle, redactor);
  parentPort!.postMessage(decoded, movable(decoded.batches.map((batch) => batch.rows)));
});
