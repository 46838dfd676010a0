import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { testConnection } from '../../sources/backends/test-connection';
import type { Connection } from '../../sources/connection';

/** Tests a connection on request. Leaving cancels it. */
export function useConnectionTest(connect: () => Connection | Promise<Connection>) {
  const abort = useRef<AbortController>(null);
  useEffect(() => () => abort.current?.abort(), []);
  return useMutation({
    networkMode: 'always',
    mutationFn: async () => testConnection(await connect(), (abort.current = new AbortController()).signal),
  });
}
