/* Pieces in the cache on disk, behind the one in memory. */
#ifndef VERIFY_PIECES_H
#define VERIFY_PIECES_H

#include "base/digest.h"
#include "verify/compose.h"

#define GRAPH_WORTH_A_FILE 4096 /* states and transitions of a product, and work beside it */

/* Where a piece is kept, if it is worth a file. */
struct graph_shelf {
    bool exists;
    struct graph_digest key;
};

enum graph_piece_kind {
    GRAPH_PIECE_MERGE,
    GRAPH_PIECE_RESTRICTION,
    GRAPH_PIECE_LAST, /* the product of all parts, of which only the size is kept */
};

/* For the planned piece, whose product is to be built up to `cap`. It takes time linear in the parts. */
struct graph_shelf graph_shelf_of_plan(const struct graph_assembly *assembly, enum graph_piece_kind kind, uint64_t cap);

/* For the quotient of a whole network. */
struct graph_shelf graph_shelf_of_whole(const struct graph_context *context,
                                        const struct graph_composition *composition);

/* As graph_cache_find, but the piece has no identity. */
struct graph_piece graph_shelf_take(struct graph_context *context, const struct graph_shelf *shelf);

/* Leaves out the label table, and a piece that is quicker to build than to read. */
void graph_shelf_put(struct graph_context *context, const struct graph_shelf *shelf, struct graph_piece piece);

#endif
