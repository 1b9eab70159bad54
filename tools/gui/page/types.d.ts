// The shapes of what the server sends. src/game/scene.rs explains the stage, the scene and the steps.

type Point = [number, number];
/** The index of a place, and that of the figure on it. */
type Piece = [number, number];

interface Place {
  name: string;
  x: number;
  y: number;
  radius: number;
  outline?: Point[];
  scale: number;
  editable: boolean;
}

interface Figure {
  name: string;
  art: string;
  fill: [string, string] | null;
  key: string | null;
}

interface Setting {
  key: string;
  label: string;
  value: string;
  input: 'text' | 'file' | { choice: [string, string][] };
}

interface Stage {
  title: string;
  guide: string[];
  settings: Setting[];
  sides: { name: string; colour: string }[];
  bounds: [number, number, number, number];
  art: string;
  backdrop: string;
  places: Place[];
  figures: Figure[];
  counters: [string, number][];
}

interface Scene {
  pieces: Piece[];
  overlay: string;
  standings: { emblem: number; score: string; details: string }[];
  note: string;
}

interface Step {
  act: 'put' | 'lift' | 'land' | 'rotate' | 'take' | 'choose';
  prompt: string;
  clicks: number[];
  touches: number[];
  pieces?: Piece[];
}

interface Gesture {
  word: string;
  steps: Step[];
}

/** Seats count from 0 here, and from 1 in records. */
interface Frame {
  seat: number;
  fen: string;
  scene: Scene;
  legal: Gesture[];
  last: Step[];
  end: { winner: number | null; reason: string } | null;
}

interface Draft {
  pieces: Piece[];
  seat: number;
  counters: number[];
  /** In a draft that was read from a picture, the places that are still a guess. */
  unsure?: number[];
}

interface Score {
  cp?: number;
  mate?: number;
  exact?: string;
  /** With three or four seats, each one's expected result per thousand. */
  shares?: number[];
}

/** A score, and the seat from whose view it is. */
interface Value {
  score: Score;
  seat: number;
}

interface Analysis {
  depth: number;
  nodes: number;
  milliseconds: number;
  lines: { score: Score; moves: string[] }[];
}

type Fault = 'inaccuracy' | 'mistake' | 'blunder';

interface Judgement {
  best: string[];
  before: Score;
  after: Score;
  loss: number;
  /** How much of a proven margin the move gave away. */
  points?: number;
  fault: Fault | null;
  /** Its line begins at the position before the move. */
  reason?: { kind: string; text: string; line: string[] };
  /** The milliseconds in which a fault was found. */
  movetime?: number;
}

/** One player in one kind of game. Accuracies are per cent, and games and moves count from 1. */
interface Profile {
  name: string;
  title: string;
  accuracy: number;
  phases: [string, number][];
  games: { game: number; accuracy: number }[];
  trend: [number, number] | null;
  kinds: { kind: string; places: { game: number; turn: number; move: number }[] }[];
}

interface Ending {
  winner: number | null;
  cause: string;
  offender?: number;
  reason: string;
}

/** A seat that left a game of three or four, which the others played on. */
interface Departure {
  /** From 1. */
  seat: number;
  /** How many moves had been made. */
  after: number;
  cause: string;
  reason: string;
}

/** What a record says about a move. Keys that the page does not know are kept. */
interface Notes {
  score?: Score;
  review?: Judgement;
  /** Of the position after the move. */
  analysis?: Analysis;
}

interface MoveRecord extends Notes {
  move: string;
  seat: number;
}

interface Branch {
  parent: number;
  after: number;
  moves: MoveRecord[];
}

interface GameRecord {
  version?: number;
  game?: number;
  spec: string;
  files?: Record<string, string>;
  players?: { name: string }[];
  opening?: Notes & { fen?: string | null; moves?: string[] };
  moves: MoveRecord[];
  branches?: Branch[];
  main?: number;
  study?: boolean;
  departures?: Departure[];
  ending?: Ending | null;
}

/** One game of a file, or why it cannot be read. */
interface Entry {
  record?: GameRecord;
  error?: string;
  /** Of its file, where several were opened together. */
  path?: string;
}

interface Welcome {
  games: { name: string; title: string; settings: Setting[]; seeded: boolean }[];
  engine: string;
  given: Entry[] | null;
  mostBytes: number;
}

/** All that fixes the rules and the first position. */
interface Setup {
  spec: string;
  files: Record<string, string>;
  fen: string | null;
}

/** A position, with the move that led to it. The first child continues the line. */
interface TreeNode {
  id: number;
  word: string;
  /** Who made the move. */
  seat: number;
  /** Who acts now, once that is known. */
  actor?: number;
  depth: number;
  /** A turn is all that one seat does in a row. */
  turn: number;
  parent: TreeNode | null;
  children: TreeNode[];
  notes: Notes;
  /** How the game ended here, as its record will say. */
  ending?: Ending;
}

/** A game with its branches. */
interface Story {
  setup: Setup;
  root: TreeNode;
  players: { name: string }[];
  /** The last position that the players reached. A study has no players, and its main line is all there is. */
  end?: TreeNode;
  /** The main line is not the one that was played. */
  isDiverted: boolean;
  departures: Departure[];
  /** The rest of the record that it came from. */
  extras: object;
  match?: Match;
  /** A position that is still being set up, and the id of the game that it was begun from. */
  draft?: Draft;
  origin?: string;
  source?: Source;
  /** What undo and redo lead to, the nearest last. */
  past: string[];
  future: string[];
  /** Rises with everything that the user would miss. Looking and live analysis do not count. */
  edits: number;
  /** When it was first shown. */
  begun: number;
}

/** Which of a file's games one is. */
interface Source {
  file: string;
  index: number;
  count: number;
}

type Mode = 'play' | 'analyse' | 'edit';

/** A row in the list of games: a game, or a file of several. */
interface Card {
  /** Of this state of the game. Each edit gives a new one. */
  key: string;
  /** Of the game in all its states. */
  id: string;
  time: number;
  begun?: number;
  title: string;
  about: string;
  edits: number;
  source?: Source;
  isFile?: boolean;
}

/** A game as the browser stores it. */
interface KeptGame extends Pick<Story, 'match' | 'draft' | 'origin' | 'past' | 'future'> {
  record: GameRecord;
  mode: Mode;
  node: string[];
}

/** How a game is being played. Times are in milliseconds. */
interface Match {
  /** For each seat: `person`, or the engine's level. */
  levels: string[];
  /** The seats whose level "Match me" has chosen, and whether it has taken this game's result. */
  matched?: number[];
  isCounted?: boolean;
  seed: number;
  movetime: number;
  /** Zero for no clock. */
  base: number;
  increment: number;
  /** The depth at which play began. */
  from: number;
  clocks: number[];
  /** The clocks at each depth since then, for undo. */
  history: number[][];
  /** What was taken back since the last move, the latest last. */
  undone?: { head: string[]; clocks: number[]; ending?: Ending; departures: Departure[] }[];
}
