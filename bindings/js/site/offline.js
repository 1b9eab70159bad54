// The service worker. It keeps one whole build, so that the page works offline and never mixes two builds.

/** `assemble.js` fills this in. */
const BUILD = { version: '', files: [''] };

/** @type {any} The types of a page and of a service worker cannot be had together. */
const worker = globalThis;
const SITE = `plyforge ${worker.registration.scope} `;
const CACHE = SITE + BUILD.version;

async function install() {
  const cache = await caches.open(CACHE);
  // Many servers redirect index.html to its folder, and a browser takes no such answer for a page.
  const addresses = BUILD.files.map((file) => (file === 'index.html' ? './' : file));
  await cache.addAll(addresses.map((address) => new Request(address, { cache: 'no-cache' })));
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(SITE) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.replace(/(\/)index\.html(?=$|[?#])/, '$1');
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener('install', (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener('activate', (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener('fetch', (/** @type {any} */ event) => {
  if (event.request.method === 'GET') event.respondWith(answer(event.request));
});
