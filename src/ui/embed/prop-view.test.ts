import { expect, test } from 'vitest';
import { propView } from './prop-view';

test('the reader moves freely until the prop changes', () => {
  const reports = [];
  const { store, follow } = propView({ span: 'a' }, (view) => reports.push(view));
  store.set({ span: 'b', local: 'props' });
  follow({ span: 'a' });
  expect([store.get().get('span'), reports]).toEqual(['b', [{ span: 'b' }]]);
  follow({ agent: 'lead' });
  expect(String(store.get())).toBe('agent=lead');
});

test('a view that comes back late does not undo typing, but going back to it later does', () => {
  const { store, follow } = propView({}, () => {});
  store.set({ q: 'r' });
  store.set({ q: 're' });
  follow({ q: 'r' });
  expect(store.get().get('q')).toBe('re');
  follow({ q: 're' });
  follow({ q: 'r' });
  expect(store.get().get('q')).toBe('r');
});
