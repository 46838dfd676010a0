/** A hidden tab paints no frame, and should not wait for one for ever. */
const LATEST_MS = 300;

/** Resolves once the browser has drawn what is on the page now, so that work which can wait does. */
export const afterPaint = (): Promise<void> =>
  new Promise((resolve) => {
    setTimeout(resolve, LATEST_MS);
    requestAnimationFrame(() => setTimeout(resolve));
  });
