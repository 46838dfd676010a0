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

const preloadPage: Plugin = {
  name: 'preload-page',
  transformIndexHtml: (_, { bundle }) =>
    Object.values(bundle ?? {})
      .filter(({ name }) => name === 'page')
      .map(({ fileName }) => ({ tag: 'link', attrs: { rel: 'modulepreload', href: `./${fileName}` }, injectTo: 'head' })),
};

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss(), securityPolicy, preloadPage],
  worker: { format: 'es' },
  build: {
    outDir: 'dist/app',
    target: 'es2023',
    assetsInlineLimit: 0,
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
  test: { include: ['src/**/*.test.ts'], testTimeout: 30_000 },
});
