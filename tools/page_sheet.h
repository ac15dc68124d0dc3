/* What the parts of the HTML report share: an output that remembers its first failure, and the ways to write text. */
#ifndef TOOLS_PAGE_SHEET_H
#define TOOLS_PAGE_SHEET_H

#include "record.h"

#define SHEET_RECENT_TREES 64

/* What takes much room. Each kind has its own share of the page. */
enum bulk {
    BULK_CHART,
    BULK_TREE,
    BULK_TEXT,
    BULK_COUNT,
};

struct sheet {
    struct graph_output *output;
    enum graph_status status;
    const struct results *results;
    uint64_t spent[BULK_COUNT]; /* in bytes */
    size_t left_out[BULK_COUNT];
    const char *trees[SHEET_RECENT_TREES]; /* the last that were drawn, by their numbers modulo the size */
    size_t tree_count;
    bool started[STANDING_COUNT]; /* its first row, to which the headline leads, is written */
};

/* For markup and numbers, and never for a text from a record. */
GRAPH_PRINTF(2) void sheet_print(struct sheet *sheet, const char *format, ...);
void sheet_markup(struct sheet *sheet, const char *markup);

/* Writes a text so that it stays text, in an element or a quoted attribute. A control character other than a newline
 * or a tab, and a byte that is not UTF-8, become \xNN. Past `most` bytes it ends in an ellipsis. Takes NULL. */
void sheet_text(struct sheet *sheet, const char *text, size_t most);

/* An SVG document as the value of `src`, between single quotes. In an image no script runs and nothing is loaded. */
void sheet_image_source(struct sheet *sheet, const char *svg);

/* With commas between the thousands. */
void sheet_number(struct sheet *sheet, uint64_t number);

/* The number, a space and the right one of the words. */
void sheet_count(struct sheet *sheet, uint64_t number, const char *one, const char *many);

void sheet_seconds(struct sheet *sheet, double seconds);

/* page_tree.c: draws the `tree` of a record, or says that it is none. */
void sheet_tree(struct sheet *sheet, const char *tree);

/* Whether it was drawn lately, so that a link to it will do. */
bool sheet_has_tree(const struct sheet *sheet, const char *tree);

/* page.c: the page up to the text of its title, from there to its body, and after its main part. */
void sheet_open_title(struct sheet *sheet);
void sheet_open_body(struct sheet *sheet);
GRAPH_MUST_CHECK enum graph_status sheet_close(struct sheet *sheet);

void sheet_bar(struct sheet *sheet, const struct tally *tally);

/* The errors of the results, and whether they were interrupted. */
void sheet_problems(struct sheet *sheet);

/* The controls of the table that follows. Both texts are markup. */
void sheet_filters(struct sheet *sheet, const char *first_column, const char *hint);

/* page_row.c: a row up to the end of its first cell, which holds `word`; and parts of its details. */
void sheet_open_row(struct sheet *sheet, size_t job, enum standing standing, const char *word);
void sheet_section(struct sheet *sheet, const char *title, const char *text);
void sheet_evidence(struct sheet *sheet, const struct record *record);

/* The row of one property, with its details. */
void sheet_row(struct sheet *sheet, size_t job, const struct record *record);

/* The name of a job, or else its model. */
void sheet_job_name(struct sheet *sheet, size_t job);

/* By standing: the class of its rows. */
extern const char *const sheet_classes[STANDING_COUNT];

#endif
