import fontAddress from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline';
import '../theme.css';

/** The build puts every style sheet of the viewer here, rewritten for a shadow root. */
declare const SHADOW_STYLES: string;

const sheet = new CSSStyleSheet();
sheet.replaceSync(SHADOW_STYLES);

// A shadow root cannot declare a font. The page's own rules are not touched, and no other has this name.
document.fonts.add(new FontFace('Hopscope Inter', `url(${fontAddress})`, { weight: '100 900', display: 'swap' }));

/** From outside, a field in a shadow root looks like a plain element, so the page would take typing for its own shortcuts. */
function keepOwnKeys(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).matches('input, textarea, select') && !event.ctrlKey && !event.metaKey;
  if (isTyping || event.defaultPrevented) event.stopPropagation();
}

/** Makes the element that is to an embedded viewer what the body is to the app. */
export function createFrame(element: HTMLElement): HTMLElement {
  const shadow = element.shadowRoot ?? element.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = [sheet];
  // It can take the focus, so that a click anywhere in the viewer turns its shortcuts on.
  const frame = Object.assign(document.createElement('div'), { id: 'root', tabIndex: -1 });
  shadow.addEventListener('keydown', keepOwnKeys as EventListener);
  shadow.append(frame);
  return frame;
}
