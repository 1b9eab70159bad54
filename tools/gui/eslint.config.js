// Run from the repository's root, so that the browser tests are checked too.

import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ['tests/browser/**', 'bindings/js/assemble.js', 'bindings/js/{benches,tests}/**'], languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error', 'no-shadow': 'error' } },
  {
    // Only the board takes markup, and only a game's own. Everything else is built from text.
    ignores: ['**/board.js'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
      ],
    },
  },
];
