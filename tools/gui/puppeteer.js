// Lets the tests in tests/browser use the package that is installed here.

export * from 'puppeteer-core';
