/* The HTML report: a summary, the models, and all properties with the worst first. It is whole without its script,
 * which only sorts and filters. */
#include "graph/embed.h"
#include "page_sheet.h"

GRAPH_EMBED(page_style, "tools/page.css")
GRAPH_EMBED(page_script, "tools/page.js")

/* The one script that may run. The test of the page prints the right value after a change to page.js. */
#define SCRIPT_HASH "sha256-8XyS7ZRfnrou6NiH0ztyEungtPt6/Uowb7jok42vFus="

#define POLICY                                                                                                         \
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src '" SCRIPT_HASH "'; "                     \
    "base-uri 'none'; form-action 'none'"

#define LONGEST_MESSAGE 2000
#define MOST_OPEN_MODELS 25

static const struct {
    enum standing standing;
    const char *one;
    const char *many;
} ranks[STANDING_COUNT] = {
    {STANDING_FAILS, "fails", "fail"},
    {STANDING_ERROR, "error", "errors"},
    {STANDING_UNDECIDED, "undecided", "undecided"},
    {STANDING_HOLDS, "passes", "pass"},
};

static size_t count_records(const struct results *results)
{
    size_t count = 0;
    for (size_t job = 0; job < results->jobs.count; job++)
        count += results->jobs.items[job].records.count;
    return count;
}

static void put_headline(struct sheet *sheet, const struct tally *tally, bool links)
{
    const char *separator = "";
    for (size_t rank = 0; rank < STANDING_COUNT; rank++) {
        size_t count = tally->standings[ranks[rank].standing];
        if (count == 0)
            continue;
        sheet_markup(sheet, !*separator && count > 1 && ranks[rank].standing == STANDING_HOLDS ? "All " : separator);
        if (links)
            sheet_print(sheet, "<a href=\"#%s\">", sheet_classes[ranks[rank].standing]);
        sheet_count(sheet, count, ranks[rank].one, ranks[rank].many);
        sheet_markup(sheet, links ? "</a>" : "");
        separator = ", ";
    }
    sheet_markup(sheet, *separator ? "" : "No properties");
}

void sheet_bar(struct sheet *sheet, const struct tally *tally)
{
    sheet_markup(sheet, "<div class=\"bar\">");
    for (size_t rank = 0; rank < STANDING_COUNT; rank++)
        if (tally->standings[ranks[rank].standing] > 0)
            sheet_print(sheet, "<div class=\"%s\" style=\"flex:%zu\"></div>", sheet_classes[ranks[rank].standing],
                        tally->standings[ranks[rank].standing]);
    sheet_markup(sheet, "</div>");
}

static void put_summary(struct sheet *sheet, const struct tally *tally)
{
    const struct results *results = sheet->results;
    sheet_markup(sheet, "<header><p class=\"dim\">Hone report");
    if (results->shard)
        sheet_print(sheet, ", shard %u of %u", results->shard, results->shard_count);
    sheet_markup(sheet, "</p><h1>");
    put_headline(sheet, tally, true);
    sheet_markup(sheet, "</h1>");
    sheet_bar(sheet, tally);

    sheet_markup(sheet, "<p>");
    sheet_count(sheet, count_records(results), "property of ", "properties of ");
    if (results->jobs.count == 1)
        sheet_job_name(sheet, 0);
    else
        sheet_count(sheet, results->jobs.count, "model", "models");
    sheet_markup(sheet, " in ");
    sheet_seconds(sheet, results->seconds);
    sheet_markup(sheet, ": ");
    sheet_count(sheet, tally->verdicts[GRAPH_TRUE], "is true, ", "are true, ");
    sheet_count(sheet, tally->verdicts[GRAPH_FALSE], "is false. ", "are false. ");
    if (tally->cached)
        sheet_count(sheet, tally->cached, "comes from the cache. ", "come from the cache. ");
    if (tally->stated)
        sheet_markup(sheet, "A property passes if it has the verdict that is expected of it, or else is true.");
    sheet_markup(sheet, "</p></header>\n");
}

void sheet_problems(struct sheet *sheet)
{
    const struct results *results = sheet->results;
    if (results->interrupted)
        sheet_markup(sheet,
                     "<p class=\"problem undecided\">The run was interrupted. This is what was known then.</p>\n");
    for (size_t i = 0; i < results->problems.count; i++) {
        sheet_markup(sheet, "<p class=\"problem error\">");
        sheet_text(sheet, results->problems.items[i], LONGEST_MESSAGE);
        sheet_markup(sheet, "</p>\n");
    }

    for (size_t job = 0; job < results->jobs.count; job++) {
        if (!results->jobs.items[job].error)
            continue;
        sheet_markup(sheet, "<p class=\"problem error\"><b>");
        sheet_job_name(sheet, job);
        sheet_markup(sheet, "</b>: ");
        sheet_text(sheet, results->jobs.items[job].error, LONGEST_MESSAGE);
        sheet_markup(sheet, "</p>\n");
    }
}

static void put_model(struct sheet *sheet, size_t index)
{
    const struct job_record *job = &sheet->results->jobs.items[index];
    struct tally tally = {0};
    tally_job(&tally, job);
    sheet_print(sheet, "<tr data-model=\"%zu\"><td>", index);
    sheet_job_name(sheet, index);
    sheet_markup(sheet, "<td class=\"dim\">");
    sheet_text(sheet, job->model, LONGEST_MESSAGE);
    sheet_markup(sheet, " ");
    sheet_text(sheet, job->parameters, LONGEST_MESSAGE);
    sheet_markup(sheet, job->interrupted ? " (not started)<td>" : "<td>");
    sheet_bar(sheet, &tally);

    for (size_t rank = 0; rank < STANDING_COUNT; rank++) {
        size_t count = tally.standings[ranks[rank].standing];
        sheet_print(sheet, "<td class=\"%s\">", count ? sheet_classes[ranks[rank].standing] : "dim");
        sheet_number(sheet, count);
    }
    sheet_print(sheet, "<td data-key=\"%.6f\">", tally.seconds);
    sheet_seconds(sheet, tally.seconds);
    sheet_markup(sheet, "\n");
}

static void put_models(struct sheet *sheet)
{
    size_t count = sheet->results->jobs.count;
    sheet_print(sheet, "<details%s><summary><h2>Models</h2></summary>", count <= MOST_OPEN_MODELS ? " open" : "");
    sheet_markup(sheet, "<table id=\"models\"><thead><tr><th data-sort=\"text\">Model<th data-sort=\"text\">File"
                        "<th>Results<th data-sort=\"number\">Fail<th data-sort=\"number\">Errors"
                        "<th data-sort=\"number\">Undecided<th data-sort=\"number\">Pass<th data-sort=\"number\">Time"
                        "<tbody>\n");
    for (size_t job = 0; job < count; job++)
        put_model(sheet, job);
    sheet_markup(sheet, "</table></details>\n");
}

/* In pixels, of the column that names the model; a single model has none. */
static size_t model_width(const struct results *results)
{
    enum {
        CHARACTER = 8,
        PADDING = 24,
        FEWEST = 8,
        MOST = 40
    };
    size_t longest = FEWEST;
    for (size_t job = 0; job < results->jobs.count; job++) {
        size_t length = results->jobs.items[job].name ? strnlen(results->jobs.items[job].name, MOST) : MOST;
        longest = length > longest ? length : longest;
    }
    return results->jobs.count == 1 ? 0 : PADDING + CHARACTER * longest;
}

void sheet_filters(struct sheet *sheet, const char *first_column, const char *hint)
{
    sheet_print(sheet,
                "<div id=\"filters\" role=\"search\" hidden>"
                "<label>%s <select id=\"verdict\"><option value=\"\">all</option></select></label>"
                "<label>Model <select id=\"model\"><option value=\"\">all</option></select></label>"
                "<label>Text <input id=\"text\" type=\"search\" placeholder=\"%s\"></label>"
                "<output id=\"shown\"></output></div>\n",
                first_column, hint);
}

static void put_properties(struct sheet *sheet)
{
    const struct results *results = sheet->results;
    sheet_markup(sheet, "<h2>Properties</h2>");
    sheet_filters(sheet, "Verdict", "name, formula, method, note");
    sheet_print(sheet, "<table id=\"properties\" style=\"--model:%zupx\"%s>", model_width(results),
                results->jobs.count == 1 ? " class=\"single\"" : "");
    sheet_markup(sheet, "<thead><tr><th data-sort=\"text\">Verdict<th data-sort=\"text\">Property"
                        "<th data-sort=\"text\">Model<th data-sort=\"text\">Method"
                        "<th data-sort=\"number\">Most states<th data-sort=\"number\">Time<tbody>\n");
    for (size_t rank = 0; rank < STANDING_COUNT; rank++)
        for (size_t job = 0; job < results->jobs.count; job++)
            for (size_t i = 0; i < results->jobs.items[job].records.count; i++)
                if (record_standing(&results->jobs.items[job].records.items[i]) == ranks[rank].standing)
                    sheet_row(sheet, job, &results->jobs.items[job].records.items[i]);
    sheet_markup(sheet, "</table>\n");
}

static void put_omissions(struct sheet *sheet)
{
    if (sheet->left_out[BULK_CHART] + sheet->left_out[BULK_TREE] + sheet->left_out[BULK_TEXT] == 0)
        return;
    sheet_markup(sheet, "<footer class=\"dim\">Left out to keep this page small: ");
    sheet_count(sheet, sheet->left_out[BULK_CHART], "chart, ", "charts, ");
    sheet_count(sheet, sheet->left_out[BULK_TREE], "tree, and the end of ", "trees, and the end of ");
    sheet_count(sheet, sheet->left_out[BULK_TEXT], "long text", "long texts");
    sheet_markup(sheet, ". A report on fewer properties has more room, and <code>--evidence</code> saves whole traces."
                        "</footer>\n");
}

void sheet_open_title(struct sheet *sheet)
{
    sheet_markup(sheet, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width\"><link rel=\"icon\" href=\"data:,\">\n"
                        "<title>Hone: ");
}

void sheet_open_body(struct sheet *sheet)
{
    sheet_markup(sheet, "</title>\n<style>");
    sheet_markup(sheet, page_style);
    sheet_markup(sheet, "</style></head>\n<body>");
}

enum graph_status sheet_close(struct sheet *sheet)
{
    sheet_markup(sheet, "</main>");
    put_omissions(sheet);

    sheet_markup(sheet, "<script>");
    sheet_markup(sheet, page_script);
    sheet_markup(sheet, "</script></body></html>\n");
    return sheet->status;
}

enum graph_status page_write(const struct results *results, struct graph_output *output)
{
    struct sheet sheet = {.output = output, .results = results};
    struct tally tally = results_tally(results);
    sheet_open_title(&sheet);
    put_headline(&sheet, &tally, false);
    sheet_open_body(&sheet);

    put_summary(&sheet, &tally);
    sheet_markup(&sheet, "<main>");
    sheet_problems(&sheet);
    if (results->jobs.count > 1)
        put_models(&sheet);
    put_properties(&sheet);
    return sheet_close(&sheet);
}
