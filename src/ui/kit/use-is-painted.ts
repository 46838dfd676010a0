import { useEffect, useState } from 'react';
import { afterPaint } from './after-paint';

/** False until the browser has drawn the component once. */
export function useIsPainted(): boolean {
  const [isPainted, setPainted] = useState(false);
  useEffect(() => void afterPaint().then(() => setPainted(true)), []);
  return isPainted;
}
