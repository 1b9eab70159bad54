/** Loads the engine. Give the address or the bytes of `plyforge.wasm` only if it does not lie beside this file. */
export function load(source?: string | URL | BufferSource): Promise<Plyforge>;

export interface Plyforge {
  /** The names of the games. The first is the default. */
  readonly games: string[];
  /** A game from a spec, such as `twistago:players=3`. */
  readonly Position: new (spec?: string, options?: PositionOptions) => Position;
  readonly Searcher: new (options?: SearcherOptions) => Searcher;
  /** `files` are those that EvalFile or a spec may name. */
  readonly Engine: new (options?: { files?: Record<string, string | Uint8Array | ArrayBuffer> }) => Engine;
}

export interface PositionOptions {
  /** In place of the start. */
  fen?: string;
  /** To play from there. */
  moves?: readonly string[];
  /** The text of each file that the spec names. */
  files?: Record<string, string>;
}

/** A game in progress. */
export interface Position {
  readonly spec: string;
  /** The legal moves. */
  readonly moves: string[];
  /** The moves that were played. */
  readonly history: string[];
  /** The seat to act, from 1. Seats need not alternate. */
  readonly turn: number;
  /** Whether the next move is a follow-up within a turn. */
  readonly isMidTurn: boolean;
  /** Each seat's points by the game's own count. */
  readonly scores: number[];
  /** Null while the game goes on. */
  readonly result: 'draw' | 'p1win' | 'p2win' | 'p3win' | 'p4win' | null;
  /** The seat that has won, from 1. */
  readonly winner: number | null;
  /** Why the game is over. */
  readonly ending: string | null;
  readonly fen: string;
  /** The board drawn in text. */
  readonly diagram: string;
  /** Plays one move, or several with spaces between them: all, or after an error none. */
  play(moves: string): void;
  /** Takes the last move back. */
  undo(): void;
  copy(): Position;
}

export interface SearcherOptions {
  /** From 0, a beginner, to 20, the default, which holds nothing back. */
  skillLevel?: number;
  /** The game's classic players. */
  level?: 'random' | 'easy' | 'medium' | 'hard' | 'max';
  /** Drives every random choice. */
  seed?: number | bigint;
  /** How many best lines are wanted. */
  lines?: number;
  /** The table's size in MiB. The default is 64. */
  hash?: number;
  /** The bytes of a player file. Null brings the built-in player back. */
  player?: Uint8Array | ArrayBuffer | null;
  search?: string;
  evaluation?: string;
  parameters?: string;
  moveOverhead?: number;
}

/** The first limit reached ends the search. Without any, it needs a `signal` or `onProgress`. */
export interface SearchOptions {
  nodes?: number;
  milliseconds?: number;
  /** In turns. */
  depth?: number;
  /** Looks for a win within so many moves. */
  mate?: number;
  /** The milliseconds on the clock of the seat to act, of which the search takes its own share. */
  clock?: number;
  increment?: number;
  movesToGo?: number;
  /** The moves to choose from. */
  among?: readonly string[];
  /** Ends the search, which then answers with its best move so far. */
  signal?: AbortSignal;
  /** Is called after each depth. */
  onProgress?: (analysis: Analysis) => void;
}

/** Finds moves in a worker, and keeps what it has learned for the next search. */
export interface Searcher {
  /** A searcher's searches run one after another. */
  search(position: Position, options?: SearchOptions): Promise<Analysis>;
  /** Ends all searches asked for so far. Each answers with its best move. */
  stop(): void;
  /** Changes these options and keeps the others. */
  configure(options: SearcherOptions): void;
  /** Forgets what searches have learned. */
  newGame(): void;
}

export interface Analysis {
  bestMove: string;
  /** The best first, and at least one. */
  lines: Line[];
  depth: number;
  nodes: number;
  milliseconds: number;
}

/** A move, its worth to the seat that makes it, and the play that is expected to follow. */
export interface Line {
  moves: string[];
  centipawns: number;
  /** From 0 to 1. A win is 1, and a draw is shared by all seats. */
  expected: number;
  /** The moves to a proven end, negative when losing. */
  mate: number | null;
  /** What is proven: `win`, `draw`, `loss`, or a final margin such as `+4`. */
  exact: string | null;
  /** With three or four seats, each seat's expected result. */
  shares: number[] | null;
}

/** The engine behind the protocol. */
export interface Engine {
  /** Runs a line after those before it, and gives the lines of the answer. `stop` acts at once. */
  execute(line: string, onReply?: (reply: string) => void): Promise<string[]>;
  /** Ends its worker. */
  close(): void;
}

export type ErrorKind =
  | 'UnknownGame'
  | 'Spec'
  | 'Fen'
  | 'IllegalMove'
  | 'GameOver'
  | 'Option'
  | 'Resources'
  | 'Rules'
  | 'Usage'
  | 'File';

/** Why a call was refused. It has changed nothing. */
export class PlyforgeError extends Error {
  readonly kind: ErrorKind;
}
