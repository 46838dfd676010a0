import { http } from 'msw';
import { proxy } from '../../server/proxy';
import { servedCatalog } from '../../sources/catalog';
import { NEVER } from './network';

const APP = 'https://app.test/';

/** The catalog that a page gets from a server that was configured with `catalog`. */
export function pageCatalog(network, catalog) {
  const app = proxy({ sources: [], payloads: [], ...catalog });
  network.use(http.all(`${APP}*`, ({ request }) => app.fetch(request)));
  return servedCatalog(APP, NEVER);
}

export const proxiedBy = async (network, connection) => (await pageCatalog(network, { sources: [connection] })).sources[0];
