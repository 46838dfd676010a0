import { createRoot } from 'react-dom/client';
import type { Host } from '../state/host';
import { Viewer } from './Viewer';

export function mount(element: HTMLElement, host: Host): void {
  createRoot(element).render(<Viewer host={host} />);
}
