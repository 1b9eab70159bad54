// Nodes a second in WebAssembly, beside the program's. The arguments are the package's folder and the program.

import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';

const [folder, program] = process.argv.slice(2);
const { Position, Searcher } = await (await import(pathToFileURL(`${folder}/index.js`).href)).load();
const RUNS = 5;
const CASES = [
  ['yinsh', 'B2b/bWwbwww/4Wbww/6BWw/b6Bwb/4WBWww/8Bb/9/8/6b/b2b w move w', 1e6],
  ['baghchal', '1G1G1/1TTG1/1G1G1/TGGTG/GG3 g 10 0 0', 2e6],
  ['annexation:players=3', 'startpos', 5e4],
  ['twistago', 'startpos', 5e5],
];

for (const [spec, fen, nodes] of CASES) {
  const searcher = new Searcher();
  const input = `setoption name TablePath value <empty>\nuginewgame\nposition fen ${fen}\ngo nodes ${nodes}\n`;
  const runs = [];
  // The first run is left out, since the engine is still being compiled then.
  for (let run = 0; run <= RUNS; run++) {
    searcher.newGame();
    const found = await searcher.search(new Position(spec, { fen }), { nodes });
    const native = [...`${execFileSync(program, ['--game', spec], { input })}`.matchAll(/nps (\d+)/g)].at(-1)[1];
    const speed = (1000 * found.nodes) / found.milliseconds;
    if (run) runs.push({ speed, share: speed / native });
  }
  const { speed, share } = runs.sort((one, other) => one.share - other.share)[RUNS >> 1];
  console.log(`${spec}: ${(speed / 1e6).toFixed(2)} M nodes/s, ${(100 * share).toFixed(0)}% of the program's`);
}
