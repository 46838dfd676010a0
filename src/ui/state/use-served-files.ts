import { useQuery } from '@tanstack/react-query';
import { servedFiles } from '../../sources/served-files';
import { useHost } from './hooks';

/** What `hopscope` was started with. Nothing on a static host. */
export function useServedFiles() {
  const { base, hasServer } = useHost();
  return (
    useQuery({ queryKey: ['served files'], queryFn: ({ signal }) => servedFiles(base, signal), enabled: hasServer }).data ?? []
  );
}
