import { useEffect, useState } from 'react';

/** A hidden tab paints no frame, and should not wait for one for ever. */
const LATEST_MS = 300;

/** False until the browser has drawn the component once, so that work which can wait does. */
export function useIsPainted(): boolean {
  const [isPainted, setPainted] = useState(false);
  useEffect(() => {
    let timer = setTimeout(setPainted, LATEST_MS, true);
    const frame = requestAnimationFrame(() => {
      clearTimeout(timer);
      timer = setTimeout(setPainted, 0, true);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, []);
  return isPainted;
}
