/* A composition tree in SVG: a row for each node under its parent, with its states before and after reduction as
 * numbers and as bars on a logarithmic scale. In a deep tree the largest merge under a node stays on that node's rail,
 * so the indentation grows only with the logarithm of the components. */
#include "page_sheet.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROW = 20,
    INDENT = 18,
    COLUMN = 8, /* at least the width of a character */
    LONGEST_NAME = 40,
    LEAST_NAME = 16, /* room for the words on a merge */
    NUMBER_WIDTH = 100,
    BAR_WIDTH = 150,
    DEEPEST_PLAIN_TREE = 10,
};

struct node {
    uint64_t parent;
    uint64_t components;
    uint64_t states;
    uint64_t reduced;
    const char *name;
    size_t name_length;

    uint64_t shown; /* the components of its children */
    size_t heir;    /* the child with most components, which comes last; 0 for a leaf */
    size_t depth;
    size_t rows; /* of it and all under it */
    size_t row;
    size_t next_row; /* for a child */
};

struct picture {
    struct node nodes[GRAPH_MAX_TREE_NODES];
    size_t count;
    size_t names_width;
    uint64_t most_states;
};

/* The text may come from a file. Gives where the next line starts, or NULL. */
static const char *read_node(const char *line, struct node *node)
{
    uint64_t *fields[] = {&node->parent, &node->components, &node->states, &node->reduced};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        char *end = NULL;
        *fields[i] = strtoull(line, &end, 10);
        if (*line < '0' || *line > '9' || *end != ' ')
            return NULL;
        line = end + 1;
    }
    node->name = line;
    node->name_length = strcspn(line, "\n");
    return line[node->name_length] ? line + node->name_length + 1 : NULL;
}

static bool read_tree(const char *text, struct picture *picture)
{
    for (; *text; picture->count++) {
        struct node *node = &picture->nodes[picture->count];
        text = picture->count < GRAPH_MAX_TREE_NODES ? read_node(text, node) : NULL;
        if (!text || (node->parent > 0 && node->parent >= picture->count))
            return false;
    }
    return picture->count > 0;
}

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

/* Gives the height of the tree. */
static size_t measure(struct picture *picture)
{
    size_t height = 0;
    for (size_t i = picture->count - 1; i > 0; i--) {
        struct node *node = &picture->nodes[i];
        struct node *parent = &picture->nodes[node->parent];
        parent->rows += ++node->rows;
        parent->shown += node->components;
        parent->depth = larger(parent->depth, node->depth + 1);
        height = larger(height, parent->depth);
        if (!parent->heir || node->components > picture->nodes[parent->heir].components)
            parent->heir = i;
    }
    return height;
}

static void lay_out(struct picture *picture)
{
    bool deep = measure(picture) > DEEPEST_PLAIN_TREE;
    picture->nodes[0].depth = 0;
    for (size_t i = 0; i < picture->count; i++) {
        struct node *node = &picture->nodes[i];
        struct node *parent = &picture->nodes[node->parent];
        bool last = parent->heir == i && node->components > 1;
        if (i > 0) {
            node->depth = parent->depth + !(deep && last);
            node->row = last ? parent->row + parent->rows + (node->parent == 0) - node->rows : parent->next_row;
            parent->next_row += last ? 0 : node->rows;
        }
        node->next_row = node->row + 1;

        size_t columns = larger(LEAST_NAME, node->name_length < LONGEST_NAME ? node->name_length : LONGEST_NAME);
        if (node->components > 1 && (i == 0 || node->shown < node->components))
            columns += LEAST_NAME;
        picture->names_width = larger(picture->names_width, (node->depth + 1) * INDENT + columns * COLUMN);
        picture->most_states = larger(picture->most_states, larger(node->states, node->reduced));
    }
}

static size_t left_of(const struct node *node)
{
    return node->depth * INDENT + INDENT / 2;
}

/* Below the row of the headings. */
static size_t middle_of(const struct node *node)
{
    return (node->row + 1) * ROW + ROW / 2;
}

static void put_label(struct sheet *sheet, const struct node *node, bool root)
{
    bool merge = root || node->components > 1;
    char name[LONGEST_NAME + 2] = "";
    memcpy(name, node->name, node->name_length <= LONGEST_NAME ? node->name_length : LONGEST_NAME + 1);
    sheet_print(sheet, "<text x=\"%zu\" y=\"%zu\" class=\"name%s\">", left_of(node) + INDENT / 2, middle_of(node),
                root    ? " root"
                : merge ? " dim"
                        : "");
    sheet_text(sheet, name, LONGEST_NAME);
    if (merge) {
        sheet_markup(sheet, root ? ", " : "");
        sheet_count(sheet, node->components, "component", "components");
    }
    if (merge && node->shown < node->components) {
        sheet_markup(sheet, " (");
        sheet_number(sheet, node->components - node->shown);
        sheet_markup(sheet, " left out)");
    }
    sheet_markup(sheet, "</text>");
}

static void put_size(struct sheet *sheet, const struct node *node, size_t right, uint64_t states)
{
    if (states == 0)
        return;
    sheet_print(sheet, "<text x=\"%zu\" y=\"%zu\">", right, middle_of(node));
    sheet_number(sheet, states);
    sheet_markup(sheet, "</text>");
}

/* All shapes of a kind make one path, which keeps a page of many trees small. */
enum layer {
    EDGES,
    DOTS,
    HOLES,
    BEFORE,
    AFTER,
    LAYER_COUNT
};

static void put_shape(struct sheet *sheet, const struct picture *picture, const struct node *node, enum layer layer)
{
    const struct node *parent = &picture->nodes[node->parent];
    uint64_t states = layer == BEFORE ? node->states : layer == AFTER ? node->reduced : 0;
    if (layer == EDGES)
        sheet_print(sheet, "M%zu %zuV%zuH%zu", left_of(parent), middle_of(parent), middle_of(node), left_of(node));
    else if (layer == DOTS || (layer == HOLES && !node->heir && node->components == 1))
        sheet_print(sheet, "M%zu %zuh0", left_of(node), middle_of(node));
    else if (states > 0)
        sheet_print(sheet, "M%zu %zuh%.0f", picture->names_width + 2 * NUMBER_WIDTH + INDENT, middle_of(node),
                    BAR_WIDTH * log1p((double)states) / log1p((double)picture->most_states));
}

static void draw(struct sheet *sheet, const struct picture *picture)
{
    static const char *const classes[LAYER_COUNT] = {"edges", "dots", "holes", "before", "after"};
    size_t left = picture->names_width;
    sheet_print(sheet, "<g class=\"dim\" transform=\"translate(%zu %d)\">", left, ROW / 2);
    sheet_print(sheet, "<text x=\"%d\">states</text><text x=\"%d\">reduced</text>", NUMBER_WIDTH, 2 * NUMBER_WIDTH);
    sheet_print(sheet, "<text x=\"%d\" class=\"name dim\">logarithmic scale</text></g>", 2 * NUMBER_WIDTH + INDENT);

    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        sheet_print(sheet, "<path class=\"%s\" d=\"", classes[layer]);
        for (size_t i = 0; i < picture->count; i++)
            put_shape(sheet, picture, &picture->nodes[i], layer);
        sheet_markup(sheet, "\"/>");
    }

    for (const struct node *node = picture->nodes; node < picture->nodes + picture->count; node++) {
        put_label(sheet, node, node == picture->nodes);
        put_size(sheet, node, left + NUMBER_WIDTH, node->states);
        put_size(sheet, node, left + 2 * NUMBER_WIDTH, node->reduced);
    }
}

/* Its number, or the count of all if it is new. */
static size_t find_tree(const struct sheet *sheet, const char *tree)
{
    for (size_t back = 1; back <= SHEET_RECENT_TREES && back <= sheet->tree_count; back++)
        if (strcmp(sheet->trees[(sheet->tree_count - back) % SHEET_RECENT_TREES], tree) == 0)
            return sheet->tree_count - back;
    return sheet->tree_count;
}

bool sheet_has_tree(const struct sheet *sheet, const char *tree)
{
    return find_tree(sheet, tree) < sheet->tree_count;
}

void sheet_tree(struct sheet *sheet, const char *tree)
{
    size_t number = find_tree(sheet, tree);
    if (number < sheet->tree_count) {
        sheet_print(sheet, "<a href=\"#tree%zu\">The same tree as another property's</a>", number);
        return;
    }

    struct picture picture = {0};
    if (!read_tree(tree, &picture)) {
        sheet_markup(sheet, "<p>The record of this tree is damaged.</p>");
        return;
    }

    lay_out(&picture);
    sheet_print(sheet, "<svg id=\"tree%zu\" class=\"tree\" width=\"%zu\" height=\"%zu\">", number,
                picture.names_width + 2 * NUMBER_WIDTH + INDENT + BAR_WIDTH, (picture.count + 1) * ROW);
    draw(sheet, &picture);
    sheet_markup(sheet, "</svg>");
    sheet->trees[sheet->tree_count++ % SHEET_RECENT_TREES] = tree;
}
