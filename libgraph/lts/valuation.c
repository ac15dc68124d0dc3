/* A valuation is one packed column for each variable. A cell holds its value's number plus one, so that zero is no
 * value, as is everything past the column's end. A cell's width is a power of two, so none straddles two words. */
#include "graph/valuation.h"

#include "base/intern.h"

#include <assert.h>
#include <string.h>

struct cells {
    GRAPH_VECTOR(uint64_t) words;
    unsigned shift; /* a cell has 2^shift bits */
};

struct column {
    char *name;
    char *sort;
    struct graph_interner values;
    struct cells cells;
    const char *queue; /* the name of the outermost one that it is the length or a place of, or NULL */
};

struct graph_valuation {
    GRAPH_VECTOR(struct column) columns;
    _Atomic size_t references;
};

static uint64_t cell_mask(const struct cells *cells)
{
    return ((uint64_t)1 << (1U << cells->shift)) - 1;
}

static uint32_t get_cell(const struct cells *cells, size_t state)
{
    size_t bit = state << cells->shift;
    return bit / 64 < cells->words.count ? (uint32_t)(cells->words.items[bit / 64] >> bit % 64 & cell_mask(cells)) : 0;
}

static enum graph_status set_cell(struct graph_context *context, struct cells *cells, size_t state, uint32_t cell)
{
    size_t bit = state << cells->shift;
    GRAPH_TRY(GRAPH_RESERVE(context, cells->words, bit / 64 + 1));
    while (cells->words.count <= bit / 64)
        cells->words.items[cells->words.count++] = 0;

    uint64_t *word = &cells->words.items[bit / 64];
    *word = (*word & ~(cell_mask(cells) << bit % 64)) | (uint64_t)cell << bit % 64;
    return GRAPH_OK;
}

static enum graph_status widen(struct graph_context *context, struct cells *cells)
{
    struct cells wide = {.shift = cells->shift + 1};
    enum graph_status status = GRAPH_OK;
    for (size_t state = cells->words.count * 64 >> cells->shift; status == GRAPH_OK && state-- > 0;)
        status = set_cell(context, &wide, state, get_cell(cells, state));

    graph_free(status == GRAPH_OK ? cells->words.items : wide.words.items);
    if (status == GRAPH_OK)
        *cells = wide;
    return status;
}

enum graph_status graph_valuation_new(struct graph_context *context, struct graph_valuation **result)
{
    struct graph_valuation *valuation = NULL;
    GRAPH_TRY(GRAPH_NEW(context, valuation, 1));
    valuation->references = 1;
    *result = valuation;
    return GRAPH_OK;
}

struct graph_valuation *graph_valuation_share(const struct graph_valuation *valuation)
{
    struct graph_valuation *shared = (struct graph_valuation *)valuation;
    if (shared)
        shared->references++;
    return shared;
}

static void release_column(struct column *column)
{
    graph_free(column->name);
    graph_free(column->sort);
    graph_interner_release(&column->values);
    graph_free(column->cells.words.items);
}

void graph_valuation_free(struct graph_valuation *valuation)
{
    if (!valuation || --valuation->references > 0)
        return;

    for (size_t i = 0; i < valuation->columns.count; i++)
        release_column(&valuation->columns.items[i]);
    graph_free(valuation->columns.items);
    graph_free(valuation);
}

static const char *find_queue(const struct graph_valuation *valuation, const char *name)
{
    const char *open = valuation->columns.count ? valuation->columns.items[valuation->columns.count - 1].queue : NULL;
    const char *bare = name + (*name == '#');
    if (open && strncmp(bare, open, strlen(open)) == 0 && bare[strlen(open)] == '[')
        return open;
    return *name == '#' ? bare : NULL;
}

enum graph_status graph_valuation_add_variable(struct graph_context *context, struct graph_valuation *valuation,
                                               const char *name, const char *sort, uint32_t *variable)
{
    struct column column = {.name = graph_copy_string(context, name),
                            .sort = graph_copy_string(context, sort ? sort : "")};
    column.queue = column.name ? find_queue(valuation, column.name) : NULL;
    if (!column.name || !column.sort || GRAPH_PUSH(context, valuation->columns, column) != GRAPH_OK) {
        release_column(&column);
        return GRAPH_OUT_OF_MEMORY;
    }
    *variable = (uint32_t)valuation->columns.count - 1;
    return GRAPH_OK;
}

enum graph_status graph_valuation_intern(struct graph_context *context, struct graph_valuation *valuation,
                                         uint32_t variable, const char *text, size_t length, uint32_t *value)
{
    return graph_intern(context, &valuation->columns.items[variable].values, text, length, value);
}

enum graph_status graph_valuation_set(struct graph_context *context, struct graph_valuation *valuation, uint32_t state,
                                      uint32_t variable, uint32_t value)
{
    assert(value == GRAPH_NONE || value < graph_valuation_value_count(valuation, variable));
    struct cells *cells = &valuation->columns.items[variable].cells;
    while (value + 1 > cell_mask(cells))
        GRAPH_TRY(widen(context, cells));
    return set_cell(context, cells, state, value + 1);
}

/* Adds a variable like `from` with all its values, in no state yet. */
static enum graph_status copy_variable(struct graph_context *context, struct graph_valuation *valuation,
                                       const struct column *from)
{
    uint32_t variable = 0;
    GRAPH_TRY(graph_valuation_add_variable(context, valuation, from->name, from->sort, &variable));
    valuation->columns.items[variable].cells.shift = from->cells.shift;
    for (uint32_t value = 0, same = 0; value < graph_interner_count(&from->values); value++)
        GRAPH_TRY(graph_valuation_intern(context, valuation, variable, graph_interner_key(&from->values, value),
                                         graph_interner_size(&from->values, value), &same));
    return GRAPH_OK;
}

enum graph_status graph_valuation_renumber(struct graph_context *context, const struct graph_valuation *valuation,
                                           const uint32_t *numbers, uint32_t count, struct graph_valuation **result)
{
    struct graph_valuation *moved = NULL;
    enum graph_status status = graph_valuation_new(context, &moved);
    for (size_t variable = 0; status == GRAPH_OK && variable < valuation->columns.count; variable++) {
        const struct column *from = &valuation->columns.items[variable];
        status = copy_variable(context, moved, from);
        for (uint32_t state = 0; status == GRAPH_OK && state < count; state++)
            if (numbers[state] != GRAPH_NONE)
                status = set_cell(context, &moved->columns.items[variable].cells, numbers[state],
                                  get_cell(&from->cells, state));
    }
    if (status == GRAPH_OK)
        *result = moved;
    else
        graph_valuation_free(moved);
    return status;
}

uint32_t graph_valuation_variable_count(const struct graph_valuation *valuation)
{
    return valuation ? (uint32_t)valuation->columns.count : 0;
}

const char *graph_valuation_name(const struct graph_valuation *valuation, uint32_t variable)
{
    return valuation->columns.items[variable].name;
}

const char *graph_valuation_sort(const struct graph_valuation *valuation, uint32_t variable)
{
    return valuation->columns.items[variable].sort;
}

uint32_t graph_valuation_value_count(const struct graph_valuation *valuation, uint32_t variable)
{
    return graph_interner_count(&valuation->columns.items[variable].values);
}

const char *graph_valuation_text(const struct graph_valuation *valuation, uint32_t variable, uint32_t value)
{
    return graph_interner_key(&valuation->columns.items[variable].values, value);
}

uint32_t graph_valuation_get(const struct graph_valuation *valuation, uint32_t state, uint32_t variable)
{
    return get_cell(&valuation->columns.items[variable].cells, state) - 1;
}

bool graph_changes_next(struct graph_changes *changes)
{
    const struct graph_valuation *valuation = changes->valuation;
    while (changes->next < graph_valuation_variable_count(valuation)) {
        uint32_t variable = changes->next++;
        const struct column *column = &valuation->columns.items[variable];
        uint32_t before = changes->source == GRAPH_NONE ? 0 : get_cell(&column->cells, changes->source);
        uint32_t after = get_cell(&column->cells, changes->target);
        if (after != before && (after || !column->queue)) {
            changes->name = column->name;
            changes->text = after ? graph_valuation_text(valuation, variable, after - 1) : "nil";
            return true;
        }
    }
    return false;
}
