// One process for all the tests, so that they share a browser.

import './analyse.mjs';
import './board.mjs';
import './firefox.mjs';
import './play.mjs';
import './report.mjs';
import './secret.mjs';
import './server.mjs';
