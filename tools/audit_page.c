/* The findings as an HTML page, with a row for each cause. It has the style and the script of the page of verdicts. */
#include "audit.h"
#include "page_sheet.h"

#include <stdlib.h>

#define LONGEST_TEXT 300
#define MOST_ROWS 10000

static void put_sum(struct sheet *sheet, const struct findings *findings)
{
    char sum[LONGEST_TEXT] = "";
    FILE *stream = fmemopen(sum, sizeof sum - 1, "w");
    if (!stream)
        return;
    findings_print_sum(stream, findings);
    (void)fclose(stream);
    sheet_text(sheet, sum, sizeof sum);
}

static void put_summary(struct sheet *sheet, const struct findings *findings)
{
    struct census census = findings_count(findings);
    census.tally.standings[STANDING_HOLDS] += census.status == TOOL_HOLDS;
    sheet_markup(sheet, "<header><p class=\"dim\">Hone audit</p><h1>");
    put_sum(sheet, findings);
    sheet_markup(sheet, "</h1>");
    sheet_bar(sheet, &census.tally);
    sheet_markup(sheet, "<p>");
    sheet_job_name(sheet, 0);
    sheet_markup(sheet, findings->results.jobs.items->parameters ? " " : "");
    sheet_text(sheet, findings->results.jobs.items->parameters, LONGEST_TEXT);
    sheet_markup(sheet, ", audited in ");
    sheet_seconds(sheet, findings->results.seconds);
    sheet_markup(sheet, ".</p></header>\n");
}

static void put_group(struct sheet *sheet, const struct findings *findings, const struct group *group)
{
    const struct graph_fault *cause = group->faults;
    sheet_open_row(sheet, 0, group->fails ? STANDING_FAILS : STANDING_HOLDS, graph_fault_names[cause->kind]);
    sheet_markup(sheet, "<td><details><summary>");
    sheet_markup(sheet, cause->possible ? "<mark>possible</mark> " : "");
    sheet_markup(sheet, cause->harmless ? "<small>harmless</small> <b>" : "<b>");
    sheet_text(sheet, cause->text, LONGEST_TEXT);
    sheet_markup(sheet, "</b></summary><div>");

    char *line = findings_list(findings, cause, 1);
    char *effects = group->count > 1 ? findings_list(findings, cause + 1, group->count - 1) : NULL;
    sheet_section(sheet, "Finding", line);
    sheet_evidence(sheet, &group->record);
    sheet_section(sheet, "With the same cause", effects);
    free(line);
    free(effects);

    /* The end of a place tells most. */
    const char *slash = cause->place ? strrchr(cause->place, '/') : NULL;
    sheet_markup(sheet, "</div></details><td>");
    sheet_text(sheet, findings_component(findings, cause), LONGEST_TEXT);
    sheet_markup(sheet, "<td>");
    sheet_text(sheet, slash ? slash + 1 : cause->place, LONGEST_TEXT);
    sheet_markup(sheet, "<td>");
    sheet_number(sheet, group->count);
    sheet_markup(sheet, "\n");
}

static void put_table(struct sheet *sheet, const struct findings *findings)
{
    sheet_markup(sheet, findings->groups.count ? "<section>" : "<section hidden>");
    sheet_markup(sheet, "<h2>Causes</h2>");
    sheet_filters(sheet, "Kind", "component, state, label, place");
    sheet_markup(sheet, "<table id=\"properties\" class=\"findings\"><thead><tr><th data-sort=\"text\">Kind"
                        "<th data-sort=\"text\">What is wrong<th data-sort=\"text\">Component"
                        "<th data-sort=\"text\">Place<th data-sort=\"number\">Findings<tbody>\n");
    for (size_t i = 0; i < findings->groups.count && i < MOST_ROWS; i++)
        put_group(sheet, findings, &findings->groups.items[i]);
    sheet_markup(sheet, "</table></section>\n");
    if (findings->groups.count > MOST_ROWS) {
        sheet_markup(sheet, "<p class=\"problem undecided\">The page has no room for ");
        sheet_count(sheet, findings->groups.count - MOST_ROWS, "more cause", "more causes");
        sheet_markup(sheet, ". CSV and JSON have all.</p>\n");
    }
}

enum graph_status findings_draw(const void *subject, struct graph_output *output)
{
    const struct findings *findings = subject;
    struct sheet sheet = {.output = output, .results = &findings->results};
    sheet_open_title(&sheet);
    put_sum(&sheet, findings);
    sheet_open_body(&sheet);
    put_summary(&sheet, findings);

    sheet_markup(&sheet, "<main>");
    sheet_problems(&sheet);
    for (size_t i = 0; i < findings->audit.open.count; i++) {
        sheet_markup(&sheet, "<p class=\"problem undecided\">Open: ");
        sheet_text(&sheet, findings->audit.open.items[i], LONGEST_TEXT);
        sheet_markup(&sheet, "</p>\n");
    }
    put_table(&sheet, findings);
    return sheet_close(&sheet);
}
