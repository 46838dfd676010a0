'use client';

import { createElement, useEffect, useState, type CSSProperties, type ReactElement } from 'react';
import type { MountedViewer, ViewerOptions } from './options.js';

export type { TraceData, TraceSource, View } from './options.js';

export type HopscopeProps = ViewerOptions & {
  className?: string;
  /** The viewer fills this element, so give it a height. With neither `style` nor `className`, it is 640 px high. */
  style?: CSSProperties;
};

/**
 * The viewer. It lives in a shadow root with a React of its own, and this file alone uses the page's. Its code
 * loads when it is first shown, so a server can render the component too.
 */
export function Hopscope({ className, style, ...options }: HopscopeProps): ReactElement {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [viewer, setViewer] = useState<MountedViewer>();

  useEffect(() => {
    if (!element) return;
    let mounted: MountedViewer | undefined;
    let isGone = false;
    import('./mount.js')
      .then(({ mountViewer }) => isGone || setViewer((mounted = mountViewer(element))))
      // Thrown from a state update, it reaches the page's error boundary.
      .catch((error: unknown) =>
        setViewer(() => {
          throw error;
        }),
      );
    return () => {
      isGone = true;
      mounted?.unmount();
      setViewer(undefined);
    };
  }, [element]);

  useEffect(() => viewer?.update(options));

  return createElement('div', { ref: setElement, className, style: className ? style : { height: 640, ...style } });
}
