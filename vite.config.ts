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
  transformIndexHtml: (html) => html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}" /><title>`),
};

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss(), securityPolicy],
  worker: { format: 'es' },
  build: { outDir: 'dist/app', target: 'es2023', assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  test: { include: ['src/**/*.test.ts'], testTimeout: 30_000 },
});
