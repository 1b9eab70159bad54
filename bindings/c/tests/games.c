// Plays the games of bindings/tests/games.py again, from standard input. The argument, if any, is the player's file.

#include "support.h"

static char line[1 << 16];
static uint8_t player[4 << 20];

int main(int count, char **arguments) {
    PlyforgeSearcher *searcher;
    OK(plyforge_searcher_new(&searcher));
    if (count > 1) {
        FILE *file = fopen(arguments[1], "rb");
        CHECK(file);
        OK(plyforge_searcher_set_player(searcher, player, fread(player, 1, sizeof player, file)));
        fclose(file);
    }
    int games = 0;
    for (; fgets(line, sizeof line, stdin); games++) {
        PlyforgePosition *position;
        OK(plyforge_position_new(strtok(line, "\t"), NULL, &position));
        OK(plyforge_searcher_new_game(searcher));
        PlyforgeSearch search = {.nodes = strtoull(strtok(NULL, "\t"), NULL, 10)};
        for (char *move; (move = strtok(NULL, " \n"));) {
            PlyforgeAnalysis *analysis;
            OK(plyforge_search(searcher, position, &search, &analysis));
            CHECK(strcmp(analysis->best_move, move) == 0);
            OK(plyforge_position_play(position, move));
            plyforge_analysis_free(analysis);
        }
        PlyforgeState state;
        OK(plyforge_position_state(position, &state));
        CHECK(state.is_over);
        plyforge_position_free(position);
    }
    CHECK(games > 0);
    plyforge_searcher_free(searcher);
}
