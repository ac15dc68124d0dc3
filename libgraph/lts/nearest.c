/* The label that a mistyped one most resembles, by edit distance. */
#include "graph/pattern.h"
#include "lts/labels.h"

#define COMPARED_LENGTH 64 /* the nearest label is judged by this many bytes, and by the lengths */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t difference(size_t a, size_t b)
{
    return a < b ? b - a : a - b;
}

enum {
    CASE_COST = 1,
    EDIT_COST = 4
};

static size_t replacement_cost(char a, char b)
{
    if (a == b)
        return 0;
    int lower = a | ('a' ^ 'A');
    return (a ^ b) == ('a' ^ 'A') && lower >= 'a' && lower <= 'z' ? CASE_COST : EDIT_COST;
}

/* The edit distance, in which letter case counts little and swapping two neighbours is one edit.
 * It gives up with `bound` once it cannot stay below that. */
static size_t distance(struct graph_span a, struct graph_span b, size_t bound)
{
    if (EDIT_COST * difference(a.length, b.length) >= bound)
        return bound;

    size_t height = smaller(a.length, COMPARED_LENGTH);
    size_t width = smaller(b.length, COMPARED_LENGTH);
    size_t rows[3][COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = EDIT_COST * j;

    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        size_t least = row[0] = EDIT_COST * i;
        for (size_t j = 1; j <= width; j++) {
            row[j] = smaller(smaller(row[j - 1], above[j]) + EDIT_COST,
                             above[j - 1] + replacement_cost(a.text[i - 1], b.text[j - 1]));
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] && a.text[i - 2] == b.text[j - 1])
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + EDIT_COST);
            least = smaller(least, row[j]);
        }
        if (least >= bound)
            return bound;
    }
    return rows[height % 3][width] + EDIT_COST * difference(a.length - height, b.length - width);
}

uint32_t graph_labels_nearest(const struct graph_labels *labels, const char *text)
{
    struct graph_span wanted = {text, strlen(text)};
    bool is_gate = graph_label_gate_length(text) == wanted.length;
    uint32_t nearest = GRAPH_NONE;
    size_t best = SIZE_MAX;

    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        struct graph_span other = graph_labels_span(labels, label);
        size_t found = distance(wanted, other, best);
        size_t gate = graph_label_gate_length(other.text);
        if (is_gate && gate < other.length)
            found = smaller(found, distance(wanted, (struct graph_span){other.text, gate}, best) + CASE_COST);
        if (found < best) {
            best = found;
            nearest = label;
        }
    }
    return nearest;
}
