import { useEffect } from 'react';
import { excerpt } from '../../trace/wording';

export function useTitle(title: string): void {
  useEffect(() => {
    const before = document.title;
    document.title = `${excerpt(title, 60)} · Hopscope`;
    return () => void (document.title = before);
  }, [title]);
}
