// Each call of the built-in games' library, with good input and bad.

#include <pthread.h>

#include "support.h"

static PlyforgeSearcher *searcher;
static PlyforgePosition *position;

static void has_text(PlyforgeStatus (*ask)(const PlyforgePosition *, char **), const char *part) {
    char *text;
    OK(ask(position, &text));
    CHECK(strstr(text, part));
    plyforge_text_free(text);
}

static void positions(void) {
    REFUSED(plyforge_position_new("chess", NULL, &position), UNKNOWN_GAME, "baghchal");
    REFUSED(plyforge_position_new("yinsh:rows=9", NULL, &position), BAD_SPEC, "rows");
    REFUSED(plyforge_position_new("baghchal", "nonsense", &position), BAD_FEN, "FEN");
    REFUSED(plyforge_position_new("\xff", NULL, &position), BAD_CALL, "UTF-8");
    REFUSED(plyforge_position_new("baghchal", NULL, NULL), BAD_CALL, "null");
    REFUSED(plyforge_position_play(NULL, "c3"), BAD_CALL, "null");
    OK(plyforge_position_new("baghchal", NULL, &position));
    REFUSED(plyforge_position_undo(position), BAD_CALL, "no move");
    REFUSED(plyforge_position_play(position, "c3 c3"), ILLEGAL_MOVE, "c3");
    OK(plyforge_position_play(position, "c3 a1-b2"));
    PlyforgePosition *copy;
    PlyforgeState state;
    OK(plyforge_position_copy(position, &copy));
    OK(plyforge_position_undo(copy));
    OK(plyforge_position_state(copy, &state));
    CHECK(state.seats == 2 && state.turn == 2 && !state.is_over && !state.is_mid_turn && state.winner == 0);
    plyforge_position_free(copy);
    has_text(plyforge_position_history, "c3 a1-b2");
    has_text(plyforge_position_moves, "a1 b1");
    has_text(plyforge_position_fen, "2G2");
    has_text(plyforge_position_diagram, "G");
}

static bool until_depth_three(const PlyforgeAnalysis *analysis, void *calls) {
    ++*(int *)calls;
    REFUSED(plyforge_searcher_new_game(searcher), BAD_CALL, "busy");
    return analysis->depth < 3;
}

static void *stop(void *stopper) {
    plyforge_stop(stopper);
    return NULL;
}

static void searches(void) {
    PlyforgeAnalysis *analysis;
    OK(plyforge_searcher_new(&searcher));
    REFUSED(plyforge_searcher_set(searcher, "Level", "heroic"), BAD_OPTION, "heroic");
    REFUSED(plyforge_searcher_set_player(searcher, (const uint8_t *)"junk", 4), BAD_OPTION, "player");
    REFUSED(plyforge_search(searcher, position, &(PlyforgeSearch){0}, &analysis), BAD_CALL, "limit");
    OK(plyforge_searcher_set(searcher, "MultiPV", "3"));

    int calls = 0;
    PlyforgeSearch watched = {.among = "a1 b1", .progress = until_depth_three, .context = &calls};
    OK(plyforge_search(searcher, position, &watched, &analysis));
    CHECK(calls == 3 && analysis->line_count == 2 && analysis->lines[0].expected >= analysis->lines[1].expected);
    plyforge_analysis_free(analysis);

    pthread_t thread;
    PlyforgeStopper *stopper = plyforge_stopper_new();
    CHECK(pthread_create(&thread, NULL, stop, stopper) == 0);
    OK(plyforge_search(searcher, position, &(PlyforgeSearch){.stopper = stopper}, &analysis));
    CHECK(pthread_join(thread, NULL) == 0 && analysis->line_count == 3);
    plyforge_analysis_free(analysis);
    plyforge_stopper_free(stopper);
    plyforge_position_free(position);

    OK(plyforge_position_new("baghchal", "TGT1G/GGGG1/G1G1G/TGG1G/TGGG1 g 4 1 1", &position));
    OK(plyforge_search(searcher, position, &(PlyforgeSearch){.depth = 2, .clock_milliseconds = 600000}, &analysis));
    CHECK(analysis->lines[0].mate == 1 && strcmp(analysis->lines[0].exact, "win") == 0);
    OK(plyforge_position_play(position, analysis->best_move));
    plyforge_analysis_free(analysis);
    has_text(plyforge_position_ending, "tigers");
    REFUSED(plyforge_search(searcher, position, &(PlyforgeSearch){.nodes = 1}, &analysis), GAME_OVER, "over");
}

static void hear(const char *line, void *engine) {
    if (strncmp(line, "info depth 3", 12) == 0) OK(plyforge_engine_execute(engine, "stop", NULL, NULL));
    if (strncmp(line, "bestmove", 8) == 0) plyforge_position_free(position), position = NULL;
}

int main(void) {
    positions();
    searches();
    PlyforgeEngine *engine;
    OK(plyforge_engine_new(&engine));
    OK(plyforge_engine_execute(engine, "go infinite", hear, engine));
    CHECK(position == NULL);
    plyforge_engine_free(engine);
    plyforge_searcher_free(searcher);
}
