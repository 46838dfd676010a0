import { expect, test } from 'vitest';
import { memoryViewStore } from './view-store';

test('the reader’s prices go along to another page, and nothing else does', () => {
  const view = memoryViewStore(new URLSearchParams({ span: 'a', prices: '{}' }));
  view.go({ page: 'runs' });
  expect(Object.fromEntries(view.get())).toEqual({ page: 'runs', prices: '{}' });
});
