// A panic in a game's rules is an error like any other.

#include "support.h"

int main(void) {
    PlyforgePosition *position;
    PlyforgeSearcher *searcher;
    PlyforgeAnalysis *analysis;
    PlyforgeSearch search = {.nodes = 100};
    OK(plyforge_position_new("brittle", "14 0", &position));
    OK(plyforge_searcher_new(&searcher));
    REFUSED(plyforge_position_play(position, "x1 x1"), BROKEN_RULES, "unlucky");
    REFUSED(plyforge_search(searcher, position, &search, &analysis), BROKEN_RULES, "unlucky");
    OK(plyforge_position_play(position, "x2"));
    OK(plyforge_search(searcher, position, &search, &analysis));
    plyforge_analysis_free(analysis);
    plyforge_searcher_free(searcher);
    plyforge_position_free(position);
}
