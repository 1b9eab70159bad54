// One process for all the tests, so that they share a browser.

import './analyse.mjs';
import './board.mjs';
import './default-board.mjs';
import './edit.mjs';
import './fairness.mjs';
import './firefox.mjs';
import './games.mjs';
import './link.mjs';
import './play.mjs';
import './report.mjs';
import './secret.mjs';
import './server.mjs';
