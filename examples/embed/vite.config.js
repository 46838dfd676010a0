// The example has no backend, so it serves the sample traces that come with the package.
export default { base: './', publicDir: 'node_modules/hopscope/dist/app/samples', build: { chunkSizeWarningLimit: 2000 } };
