/** The frame starts from no inherited style, and stands in for the viewport. It comes first, so any other layer wins over it. */
const FRAME = `@layer frame{#root{all:initial;display:block;position:relative;overflow:hidden;container:viewer/size;contain:strict;direction:ltr}}`;
/** Last and in no layer. The two variables are how the minifier spells `light-dark()` for older browsers. */
const THEMES =
  '#root{outline:none}' +
  '#root[data-theme=light]{color-scheme:light;--lightningcss-light:initial;--lightningcss-dark: }' +
  '#root[data-theme=dark]{color-scheme:dark;--lightningcss-light: ;--lightningcss-dark:initial}';

/** Rewrites the app's minified styles, so that in a shadow root they depend on nothing in the page around it. */
export function shadowStyles(css) {
  // `@property` has no effect in a shadow root, so each property's initial value is set on every element.
  const initials = [];
  const rewritten = css
    .replace(/@property (--[\w-]+)\{([^}]*)\}/g, (_, name, body) => {
      initials.push(`${name}:${/initial-value:([^;]+)/.exec(body)?.[1] ?? 'initial'}`);
      return '';
    })
    .replace(/@font-face\{[^}]*\}/g, '')
    .replace(/:root\b|:host\b/g, '#root')
    .replace(/@media (not )?(?:all and )?(\((?:min-|max-)?width[^{]*)\{/g, '@container viewer $1$2{')
    // An escaped bracket before the number marks a class name, which must stay as it is.
    .replace(/(?<![\w.\\]|\\[[(])(\d*\.?\d+)rem\b(?![^{};]*\\\])/g, (_, size) => `${size * 16}px`)
    .replace(/(\d)dvh(?=[;}])/g, '$1cqh');
  return `${FRAME}@layer properties{*,::before,::after,::backdrop{${initials.join(';')}}}${rewritten}${THEMES}`;
}
