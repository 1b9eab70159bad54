// One process for all the tests, so that they share a browser.

import './analyse.mjs';
import './board.mjs';
import './coach.mjs';
import './default-board.mjs';
import './edit.mjs';
import './fairness.mjs';
import './firefox.mjs';
import './games.mjs';
import './link.mjs';
import './opponent.mjs';
import './play.mjs';
import './report.mjs';
import './screenshot.mjs';
import './secret.mjs';
import './server.mjs';
