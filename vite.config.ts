import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';

// `connect-src` is open because `?url=` may name any host.
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; connect-src * blob: data:; worker-src 'self'; base-uri 'none'; form-action 'none'";

/** Only in the build: the development server needs inline scripts. */
const securityPolicy: Plugin = {
  name: 'security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}" /><title>`),
};

/** Asks for everything that the first rows need at once, rather than each file when another has named it. */
const preloadPage: Plugin = {
  name: 'preload-page',
  transformIndexHtml(_, { bundle = {} }) {
    const link = (file: string, attrs: object) => ({
      tag: 'link',
      attrs: { ...attrs, href: `./${file}` },
      injectTo: 'head' as const,
    });
    const page = Object.values(bundle).find(({ name }) => name === 'page');
    const scripts = page?.type === 'chunk' ? [page.fileName, ...page.imports.filter((file) => file.includes('runtime'))] : [];
    const fonts = Object.keys(bundle).filter((file) => file.endsWith('.woff2'));
    return [
      ...scripts.map((file) => link(file, { rel: 'modulepreload' })),
      ...fonts.map((file) => link(file, { rel: 'preload', as: 'font', crossorigin: true })),
    ];
  },
};

/** Most of `page` runs at once. With this first line, V8 compiles it in the background while it downloads. */
const compileEarly: Plugin = {
  name: 'compile-early',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.name === 'page') file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss(), securityPolicy, preloadPage, compileEarly],
  worker: { format: 'es' },
  build: {
    outDir: 'dist/app',
    target: 'es2023',
    assetsInlineLimit: 0,
    // A style sheet that comes with the graph would restyle the whole page.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      // `start` begins the download and `page` draws the first rows. Each comes in one request.
      output: {
        codeSplitting: {
          groups: [
            { name: 'start', tags: ['$initial'], priority: 1 },
            { name: 'page', test: /ui[\\/]app[\\/]mount/ },
          ],
        },
      },
    },
  },
  test: { include: ['src/**/*.test.ts'], testTimeout: 30_000, maxWorkers: '100%' },
});
