import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { sendAsset, sendHtml, VIEWER_FOLDER, viewerPage } from '../../collector-processor/api/viewer-files';
import { VIEWER_TOKEN } from './collector';

const SUB_PATH = '/grafana';
const PROXY = '/api/datasources/proxy/uid/turntree';

/**
 * Serves the viewer as Grafana would serve the plugin: under a sub-path, and with the collector only behind a data
 * source proxy that adds the token, drops cookies, and answers 400 for a 401 and 502 for no answer.
 * Give the result to `openViewer`. `dataSource` may be changed while it runs.
 */
export async function startGrafanaLookAlike(collector: { url: string }, hostFolder = VIEWER_FOLDER) {
  const dataSource = { url: collector.url, token: VIEWER_TOKEN };

  function proxy(request, response, path) {
    const { cookie, origin, referer, host, ...kept } = request.headers;
    const headers = { ...kept, authorization: `Bearer ${dataSource.token}` };
    const upstream = send(dataSource.url + path, { method: request.method, headers }, (reply) => {
      if (reply.statusCode === 401) {
        reply.resume();
        return response.writeHead(400, { 'content-type': 'text/plain' }).end('Authentication to data source failed');
      }
      delete reply.headers['set-cookie'];
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(
      upstream.on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end())),
    );
  }

  const server = createServer(async (request, response) => {
    const url = request.url.startsWith(`${SUB_PATH}/`) ? request.url.slice(SUB_PATH.length) : '';
    const [path] = url.split('?');
    if (path.startsWith(`${PROXY}/`)) return proxy(request, response, url.slice(PROXY.length));
    if (path === '/' || path.startsWith('/a/')) {
      const page = await viewerPage(path, hostFolder);
      return sendHtml(response, 200, page.replace('name="data-source-url" content="', `$&${PROXY}`));
    }
    if (!(await sendAsset(request, response, path, hostFolder))) response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    dataSource,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
