import { afterEach, expect, test, vi } from 'vitest';
import { endpointOf } from './model-options';

const settings = { model: { url: 'http://localhost:1/v1', name: 'judge', keyEnv: 'FILE_KEY' } };

afterEach(() => vi.unstubAllEnvs());

test('a flag changes one setting of the config file', () => {
  vi.stubEnv('FILE_KEY', 'secret');
  expect(endpointOf({ model: 'other' }, settings)).toMatchObject({ url: settings.model.url, model: 'other', key: 'secret' });
});

test('the config file’s key is not sent to an address that a flag names', () => {
  vi.stubEnv('FILE_KEY', 'secret');
  expect(endpointOf({ modelUrl: 'http://localhost:2/v1' }, settings)).toMatchObject({
    url: 'http://localhost:2/v1',
    key: undefined,
  });
});
