// Keeps zod's translations out of the bundle, where every start would have to compile them.

export const leanZodForEsbuild = {
  name: 'lean-zod',
  setup(bundler) {
    // `z` is one object, so the bundler cannot drop them by itself.
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};
