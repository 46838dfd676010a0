import { useEffect } from 'react';
import { pricesInAddress } from '../../analysis/usage/price-overrides';
import { NO_TRACE } from '../../notes/note';
import { useHost } from '../state/hooks';
import type { Host } from '../state/host';
import { keeperOf } from './kept-notes';

const RESTORED = 'prices restored';

/** A price in the address comes first, so that a link shows what its sender saw. */
async function restorePrices(host: Host): Promise<void> {
  const notes = await keeperOf(host).read([NO_TRACE]);
  const { prices, fault } = pricesInAddress(host.view.get().get('prices'));
  const lacking = notes
    .filter(({ kind, id }) => kind === 'price' && !prices.has(id))
    .flatMap(({ id, text }) => [...pricesInAddress(`{${JSON.stringify(id)}:${text}}`).prices]);
  if (lacking.length > 0 && !fault) host.view.set({ prices: JSON.stringify(Object.fromEntries([...lacking, ...prices])) });
}

/** Puts the reader's kept prices into the address, once, from where every page takes them along. */
export default function KeptPrices() {
  const host = useHost();
  useEffect(() => {
    if (host.memory.has(RESTORED)) return;
    host.memory.set(RESTORED, true);
    // List prices are marked as such, and the next page tries again.
    restorePrices(host).catch(() => host.memory.delete(RESTORED));
  }, [host]);
  return null;
}
