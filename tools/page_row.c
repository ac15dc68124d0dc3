/* One property as a row of the table, with its details. The rows that matter most come first, and so they get the room
 * that there is for pictures and long texts. */
#include "page_sheet.h"

#include <inttypes.h>

enum {
    GLIMPSE = 120,
    LONGEST_NAME = 300,
    SHORT_BLOCK = 500,
    LONGEST_BLOCK = 8000,
};

static const uint64_t shares[BULK_COUNT] = {[BULK_CHART] = 10 << 20, [BULK_TREE] = 8 << 20, [BULK_TEXT] = 2 << 20};

static bool has_room(const struct sheet *sheet, enum bulk kind)
{
    return sheet->spent[kind] < shares[kind];
}

/* The newline after the tag is one that HTML drops. */
static void put_block(struct sheet *sheet, const char *text)
{
    size_t length = strlen(text);
    size_t most = has_room(sheet, BULK_TEXT) ? LONGEST_BLOCK : SHORT_BLOCK;
    sheet_markup(sheet, "<pre>\n");
    sheet_text(sheet, text, most);
    sheet_markup(sheet, "</pre>");
    sheet->spent[BULK_TEXT] += length <= SHORT_BLOCK ? 0 : length < most ? length : most;
    if (length <= most)
        return;

    sheet->left_out[BULK_TEXT]++;
    sheet_markup(sheet, "<p class=\"dim\">Cut short: the whole has ");
    sheet_number(sheet, length);
    sheet_markup(sheet, " bytes.</p>");
}

void sheet_section(struct sheet *sheet, const char *title, const char *text)
{
    if (!text)
        return;
    sheet_print(sheet, "<h3>%s</h3>", title);
    put_block(sheet, text);
}

static void put_picture(struct sheet *sheet, enum bulk kind, const char *text)
{
    bool repeats = kind == BULK_TREE && sheet_has_tree(sheet, text);
    if (!*text || !(repeats || has_room(sheet, kind))) {
        sheet->left_out[kind]++;
        sheet_markup(sheet, "<p class=\"dim\">Picture left out for size.</p>");
        return;
    }

    uint64_t start = graph_output_size(sheet->output);
    sheet_markup(sheet, "<figure tabindex=\"0\">");
    if (kind == BULK_TREE) {
        sheet_tree(sheet, text);
    } else {
        sheet_markup(sheet, "<img loading=\"lazy\" alt=\"Sequence chart of the evidence\" src='");
        sheet_image_source(sheet, text);
        sheet_markup(sheet, "'>");
    }
    sheet_markup(sheet, "</figure>");
    sheet->spent[kind] += repeats ? 0 : graph_output_size(sheet->output) - start;
}

void sheet_evidence(struct sheet *sheet, const struct record *record)
{
    if (!record->evidence && !record->chart && !record->trace)
        return;

    sheet_markup(sheet, record->evidence ? "<section><h3>Evidence: " : "<section><h3>Evidence");
    sheet_text(sheet, record->evidence, LONGEST_NAME);
    sheet_markup(sheet, record->file ? ", saved as " : "");
    sheet_text(sheet, record->file, LONGEST_NAME);
    sheet_markup(sheet, "</h3>");

    bool drawn = record->chart && *record->chart && has_room(sheet, BULK_CHART);
    if (record->chart)
        put_picture(sheet, BULK_CHART, record->chart);
    if (record->trace) {
        sheet_markup(sheet, drawn ? "<details><summary>The steps as text</summary>" : "");
        put_block(sheet, record->trace);
        sheet_markup(sheet, drawn ? "</details>" : "");
    }
    sheet_markup(sheet, "</section>");
}

static void put_facts(struct sheet *sheet, const struct record *record)
{
    sheet_print(sheet, "<p>Logic: <abbr>%s</abbr>", record->logic ? graph_logic_names[record->logic] : "none");
    if (record->traces != GRAPH_TRACES_DEFAULT)
        sheet_print(sheet, ", on %s runs", graph_traces_names[record->traces]);
    sheet_markup(sheet, record->place ? ". From " : "");
    sheet_text(sheet, record->place, LONGEST_NAME);
    if (record->expected != GRAPH_UNKNOWN)
        sheet_print(sheet, ". Expected: %s", graph_verdict_names[record->expected]);
    if (record->relation) {
        sheet_print(sheet,
                    ". %" PRIu32 " of %" PRIu32 " actions visible, %" PRIu32 " strong. Relation: ", record->visible,
                    record->actions, record->strong);
        sheet_text(sheet, record->relation, LONGEST_NAME);
    }
    sheet_markup(sheet, ".</p>");
}

static void put_details(struct sheet *sheet, const struct record *record)
{
    bool decided = record->verdict != GRAPH_UNKNOWN;
    sheet_markup(sheet, "<td><details><summary><b>");
    sheet_text(sheet, record->name, LONGEST_NAME);
    sheet_markup(sheet, "</b> ");
    if (decided && record->expected != GRAPH_UNKNOWN && record->expected != record->verdict)
        sheet_print(sheet, "<mark>expected %s</mark> ", graph_verdict_names[record->expected]);
    else if (record->verdict == GRAPH_FALSE && record->expected == GRAPH_FALSE)
        sheet_markup(sheet, "<small>as expected</small> ");
    if (decided && record->note)
        sheet_markup(sheet, record->vacuous ? "<mark>vacuous</mark> " : "<small>note</small> ");
    sheet_markup(sheet, record->cached ? "<small>cached</small> " : "");
    sheet_text(sheet, !decided && record->note ? record->note : record->formula, GLIMPSE);
    sheet_markup(sheet, "</summary><div>");

    sheet_section(sheet, "Formula", record->formula);
    put_facts(sheet, record);
    sheet_section(sheet, "Note", record->note);
    sheet_evidence(sheet, record);
    if (record->tree) {
        sheet_print(sheet, "<section><h3>Composition%s</h3>", decided ? "" : ", where it stopped");
        put_picture(sheet, BULK_TREE, record->tree);
        sheet_markup(sheet, "</section>");
    }
    sheet_section(sheet, "Explanation", record->explanation);
    sheet_markup(sheet, "</div></details>");
}

void sheet_open_row(struct sheet *sheet, size_t job, enum standing standing, const char *word)
{
    sheet_print(sheet, "<tr class=\"%s\" data-model=\"%zu\"", sheet_classes[standing], job);
    if (!sheet->started[standing])
        sheet_print(sheet, " id=\"%s\"", sheet_classes[standing]);
    sheet->started[standing] = true;
    sheet_print(sheet, "><td>%s", word);
}

void sheet_row(struct sheet *sheet, size_t job, const struct record *record)
{
    sheet_open_row(sheet, job, record_standing(record), record_verdict_name(record));
    put_details(sheet, record);
    sheet_markup(sheet, "<td>");
    sheet_job_name(sheet, job);
    sheet_print(sheet, "<td>%s<td>",
                record->method == GRAPH_STRATEGY_DEFAULT ? "" : graph_strategy_names[record->method]);
    sheet_number(sheet, record->largest_states);
    sheet_print(sheet, "<td data-key=\"%.6f\">", record->seconds);
    sheet_seconds(sheet, record->seconds);
    sheet_markup(sheet, "\n");
}
