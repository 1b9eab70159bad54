// Plyforge for C. cbindgen writes this file, so change its source in bindings/src/c.
//
// Texts are UTF-8 and end in a zero. A result goes to the last argument, and only if the status is PLYFORGE_STATUS_OK.
// Each result has a function that frees it, and those take null too. No call may be using what is freed.

#ifndef PLYFORGE_H
#define PLYFORGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. After any but the first, `plyforge_error` has the cause, and the call has changed nothing.
typedef enum PlyforgeStatus {
  PLYFORGE_STATUS_OK,
  // A spec names a game that this library lacks.
  PLYFORGE_STATUS_UNKNOWN_GAME,
  // A spec's settings are wrong, or a file that it names.
  PLYFORGE_STATUS_BAD_SPEC,
  // A FEN cannot be played from.
  PLYFORGE_STATUS_BAD_FEN,
  PLYFORGE_STATUS_ILLEGAL_MOVE,
  // There is nothing to play or search.
  PLYFORGE_STATUS_GAME_OVER,
  // An option or a player is wrong, or does not fit the game.
  PLYFORGE_STATUS_BAD_OPTION,
  // The machine cannot give the memory or the threads.
  PLYFORGE_STATUS_NO_RESOURCES,
  // The game's own code has failed.
  PLYFORGE_STATUS_BROKEN_RULES,
  // A null pointer, text that is not UTF-8, a search without an end, or a handle that is busy.
  PLYFORGE_STATUS_BAD_CALL,
} PlyforgeStatus;

// The engine behind the protocol, with no process.
typedef struct PlyforgeEngine PlyforgeEngine;

// A game in progress. Any number of threads may read it while none changes it.
typedef struct PlyforgePosition PlyforgePosition;

// Finds moves in any game, and keeps what it has learned for the next search. It takes one call at a time.
typedef struct PlyforgeSearcher PlyforgeSearcher;

// Ends a search from any thread. It stays stopped, so make one for each search.
typedef struct PlyforgeStopper PlyforgeStopper;

// A move, its worth to the seat that makes it, and the play that is expected to follow.
typedef struct PlyforgeLine {
  // With spaces between them.
  const char *moves;
  // What is proven: `win`, `draw`, `loss`, or a final margin such as `+4`. It is empty for an estimate.
  const char *exact;
  // From 0 to 1. A win is 1, and a draw is shared by all seats.
  double expected;
  // With three or four seats, each seat's expected result. Otherwise zeros.
  double shares[4];
  int32_t centipawns;
  // The moves to a proven end, negative when losing. Otherwise zero.
  int32_t mate;
} PlyforgeLine;

typedef struct PlyforgeAnalysis {
  const char *best_move;
  // The best first. The option MultiPV says how many are wanted.
  const struct PlyforgeLine *lines;
  uint64_t nodes;
  double milliseconds;
  // At least 1.
  uint32_t line_count;
  // In turns.
  uint32_t depth;
} PlyforgeAnalysis;

// Gets each line of an answer, on the thread that called `plyforge_engine_execute`. The line lasts for this call only.
typedef void (*PlyforgeReply)(const char *line, void *context);

// How a game stands. Seats count from 1.
typedef struct PlyforgeState {
  uint32_t seats;
  // The seat to act. Seats need not alternate.
  uint32_t turn;
  // Zero while the game goes on, and after a draw.
  uint32_t winner;
  // Each seat's points by the game's own count.
  int32_t scores[4];
  bool is_over;
  // Whether the next move is a follow-up within a turn.
  bool is_mid_turn;
} PlyforgeState;

// Is called after each depth, on the thread that called `plyforge_search`. It returns whether to go on. The analysis
// lasts for this call only.
typedef bool (*PlyforgeProgress)(const struct PlyforgeAnalysis *analysis, void *context);

// What to search for. Zero or null leaves a field out, and the first limit reached ends the search.
typedef struct PlyforgeSearch {
  uint64_t nodes;
  uint32_t milliseconds;
  // In turns.
  uint32_t depth;
  // Looks for a win within so many moves.
  uint32_t mate;
  // The clock of the seat to act, of which the search takes its own share.
  uint32_t clock_milliseconds;
  uint32_t increment_milliseconds;
  uint32_t moves_to_go;
  // The moves to choose from, with spaces between them.
  const char *among;
  PlyforgeProgress progress;
  // Is handed to `progress`.
  void *context;
  const struct PlyforgeStopper *stopper;
} PlyforgeSearch;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The cause of this thread's last refused call, as one line. It lasts until the next such call.
const char *plyforge_error(void);

// The names of this library's games, with spaces between them.
enum PlyforgeStatus plyforge_games(char **text);

// Frees a text that a call has given through a `char **`.
void plyforge_text_free(char *text);

// Frees what `plyforge_search` has given.
void plyforge_analysis_free(struct PlyforgeAnalysis *analysis);

enum PlyforgeStatus plyforge_engine_new(struct PlyforgeEngine **engine);

void plyforge_engine_free(struct PlyforgeEngine *engine);

// Runs one line of the protocol to its end. While it does, only the line `stop` is taken, from any thread.
enum PlyforgeStatus plyforge_engine_execute(const struct PlyforgeEngine *engine,
                                            const char *line,
                                            PlyforgeReply reply,
                                            void *context);

// Starts a game from a spec, such as `twistago:players=3`. A null spec means the first game, and a null FEN its start.
enum PlyforgeStatus plyforge_position_new(const char *spec, const char *fen, struct PlyforgePosition **position);

// Copies a position with its history.
enum PlyforgeStatus plyforge_position_copy(const struct PlyforgePosition *position, struct PlyforgePosition **copy);

void plyforge_position_free(struct PlyforgePosition *position);

// Plays one move, or several with spaces between them: all, or after an error none.
enum PlyforgeStatus plyforge_position_play(struct PlyforgePosition *position, const char *moves);

// Takes the last move back.
enum PlyforgeStatus plyforge_position_undo(struct PlyforgePosition *position);

enum PlyforgeStatus plyforge_position_state(const struct PlyforgePosition *position, struct PlyforgeState *state);

// The legal moves, with spaces between them.
enum PlyforgeStatus plyforge_position_moves(const struct PlyforgePosition *position, char **text);

// The moves that were played, with spaces between them.
enum PlyforgeStatus plyforge_position_history(const struct PlyforgePosition *position, char **text);

enum PlyforgeStatus plyforge_position_fen(const struct PlyforgePosition *position, char **text);

// The board drawn in text.
enum PlyforgeStatus plyforge_position_diagram(const struct PlyforgePosition *position, char **text);

// Why the game is over. It is empty until then.
enum PlyforgeStatus plyforge_position_ending(const struct PlyforgePosition *position, char **text);

enum PlyforgeStatus plyforge_searcher_new(struct PlyforgeSearcher **searcher);

void plyforge_searcher_free(struct PlyforgeSearcher *searcher);

// Sets one of the protocol's options, such as Level, Seed, MultiPV, Hash or Threads.
enum PlyforgeStatus plyforge_searcher_set(const struct PlyforgeSearcher *searcher, const char *name, const char *value);

// Plays with the bytes of a player file, which are copied. Null brings the built-in player back.
enum PlyforgeStatus plyforge_searcher_set_player(const struct PlyforgeSearcher *searcher,
                                                 const uint8_t *bytes,
                                                 size_t length);

// Forgets what searches have learned.
enum PlyforgeStatus plyforge_searcher_new_game(const struct PlyforgeSearcher *searcher);

// Returns when the search has ended. One that was stopped gives its best move so far.
enum PlyforgeStatus plyforge_search(const struct PlyforgeSearcher *searcher,
                                    const struct PlyforgePosition *position,
                                    const struct PlyforgeSearch *search,
                                    struct PlyforgeAnalysis **analysis);

struct PlyforgeStopper *plyforge_stopper_new(void);

// A search that has yet to begin ends at once too.
void plyforge_stop(const struct PlyforgeStopper *stopper);

void plyforge_stopper_free(struct PlyforgeStopper *stopper);

#ifdef __cplusplus
} // extern "C"
#endif // __cplusplus

#endif /* PLYFORGE_H */
