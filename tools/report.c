#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_NAME_WIDTH 48
#define CSV_HEADER                                                                                                     \
    "property,verdict,logic,traces,expected,relation,largest_states,actions,visible,strong,seconds,note,method"

/* Counts characters of UTF-8. */
static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}

enum graph_status report_start(struct tool *tool, struct report *report)
{
    *report = (struct report){.tool = tool, .show = (enum report_show)tool->request.show};
    if (tool->request.report == REPORT_CSV && report->show > SHOW_NONE)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "CSV has no room for traces; save them with --evidence");
    if (tool->request.report == REPORT_CSV)
        report->show = SHOW_NONE;
    if (report->show == SHOW_AUTO && tool->properties.count == 1)
        report->show = SHOW_FALSE;

    for (size_t i = 0; i < tool->properties.count; i++) {
        size_t width = width_of(tool->properties.items[i].name);
        if (width > report->name_width && width <= MAX_NAME_WIDTH)
            report->name_width = width;
    }
    return folder_choose(tool, &report->folder);
}

enum graph_evidence_wish report_wish(const struct report *report)
{
    if (report->folder.path || report->show == SHOW_ALL)
        return GRAPH_ALL_EVIDENCE;
    return report->show == SHOW_FALSE ? GRAPH_COUNTEREXAMPLES : GRAPH_NO_EVIDENCE;
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
static void print_csv_text(const char *text)
{
    bool quoted = strpbrk(text, ",\"\r\n");
    if (quoted)
        putchar('"');
    if (*text && strchr("=+-@\t\r", *text))
        putchar('\'');

    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    if (quoted)
        putchar('"');
}

static void print_csv_row(const struct graph_property *property, const struct graph_outcome *outcome)
{
    print_csv_text(property->name);
    printf(",%s,%s,%s,%s,%s", graph_verdict_names[outcome->verdict], graph_logic_names[property->logic],
           property->logic == GRAPH_LOGIC_LTL ? graph_traces_names[property->traces] : "",
           property->expected == GRAPH_UNKNOWN ? "" : graph_verdict_names[property->expected],
           outcome->relation ? outcome->relation : "");
    printf(",%" PRIu64 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%.3f,", outcome->largest_states, outcome->actions,
           outcome->visible, outcome->strong, outcome->seconds);
    print_csv_text(outcome->note ? outcome->note : "");
    printf(",%s", outcome->verdict == GRAPH_UNKNOWN ? "" : graph_strategy_names[outcome->method]);
}

static void print_text_line(const struct report *report, const struct graph_property *property,
                            const struct graph_outcome *outcome)
{
    size_t width = width_of(property->name);
    int padding = width < report->name_width ? (int)(report->name_width - width) : 0;
    printf("%s%*s  %-7s %.3f s", property->name, padding, "", graph_verdict_names[outcome->verdict], outcome->seconds);

    if (outcome->verdict != GRAPH_UNKNOWN)
        printf("   %s   largest graph %" PRIu64 " state%s   %" PRIu32 " of %" PRIu32 " actions visible, %" PRIu32
               " strong",
               graph_strategy_names[outcome->method], outcome->largest_states, outcome->largest_states == 1 ? "" : "s",
               outcome->visible, outcome->actions, outcome->strong);
    if (property->logic == GRAPH_LOGIC_LTL)
        printf("   %s traces", graph_traces_names[property->traces]);
    if (property->expected != GRAPH_UNKNOWN && property->expected == outcome->verdict)
        printf("   as expected");
    else if (property->expected != GRAPH_UNKNOWN)
        printf("   but expected %s", graph_verdict_names[property->expected]);

    if (outcome->note) {
        printf("   ");
        for (const char *text = outcome->note; *text; text++)
            putchar(*text == '\n' ? ' ' : *text);
    }
    putchar('\n');
}

static void tally(struct report *report, enum graph_verdict expected, enum graph_verdict verdict)
{
    report->lines++;
    report->verdicts[verdict]++;
    if (verdict == GRAPH_UNKNOWN)
        return;

    bool stated = expected != GRAPH_UNKNOWN;
    bool fails = verdict != (stated ? expected : GRAPH_TRUE);
    report->stated += stated;
    report->surprises += stated && fails;
    report->failures += fails;
}

/* An outcome that is being reported. Other properties are decided meanwhile, so it has a context of its own. */
struct entry {
    struct report *report;
    struct graph_context *context;
    const struct graph_property *property;
    const struct graph_outcome *outcome;
    bool saved[GRAPH_TRACE_FORMAT_COUNT];
};

static enum graph_status print_csv_entry(const struct entry *entry)
{
    const struct report *report = entry->report;
    bool explains = report->tool->request.explain;
    bool saved = entry->saved[GRAPH_TRACE_AUT];

    /* The header waits for the first row, so that a refusal prints nothing. */
    if (report->lines == 0)
        printf(CSV_HEADER "%s%s\n", report->folder.path ? ",evidence,file" : "", explains ? ",explanation" : "");
    print_csv_row(entry->property, entry->outcome);

    char *path = saved ? folder_file(entry->context, &report->folder, entry->property->name, GRAPH_TRACE_AUT) : NULL;
    if (report->folder.path) {
        printf(",%s,", saved ? graph_evidence_kind(entry->outcome->evidence) : "");
        print_csv_text(path ? path : "");
    }
    if (explains) {
        putchar(',');
        print_csv_text(entry->outcome->explanation ? entry->outcome->explanation : "");
    }
    putchar('\n');

    enum graph_status status = saved && !path ? GRAPH_OUT_OF_MEMORY : GRAPH_OK;
    graph_free(path);
    return status;
}

static void print_explanation(const char *text)
{
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        printf("  %.*s\n", (int)length, text);
        text += length + (text[length] != 0);
    }
}

static enum graph_status print_trace(const struct entry *entry)
{
    const struct graph_evidence *evidence = entry->outcome->evidence;
    if (!evidence)
        return GRAPH_OK;

    struct graph_trace_style style = {
        .folds = isatty(STDOUT_FILENO), .partial = evidence->partial, .observed = evidence->observed};
    char *text = NULL;
    GRAPH_TRY(graph_trace_text(entry->context, entry->report->tool->models[0], &evidence->trace, &style, &text));
    fputs(text, stdout);
    graph_free(text);
    return GRAPH_OK;
}

static enum graph_status print_files(const struct entry *entry)
{
    if (!entry->saved[GRAPH_TRACE_AUT])
        return GRAPH_OK;
    char *path = folder_file(entry->context, &entry->report->folder, entry->property->name, GRAPH_TRACE_AUT);
    if (!path)
        return GRAPH_OUT_OF_MEMORY;

    printf("  %s saved in %s", graph_evidence_kind(entry->outcome->evidence), path);
    for (enum graph_trace_format format = GRAPH_TRACE_AUT + 1; format < GRAPH_TRACE_FORMAT_COUNT; format++)
        if (entry->saved[format])
            printf(", .%s", graph_trace_format_names[format]);
    putchar('\n');
    graph_free(path);
    return GRAPH_OK;
}

static enum graph_status print_text_entry(const struct entry *entry)
{
    enum report_show show = entry->report->show;
    print_text_line(entry->report, entry->property, entry->outcome);
    print_explanation(entry->outcome->explanation);
    if (show == SHOW_ALL || (show == SHOW_FALSE && entry->outcome->verdict == GRAPH_FALSE))
        GRAPH_TRY(print_trace(entry));
    return print_files(entry);
}

static struct entry open_entry(struct report *report, const struct graph_property *property,
                               const struct graph_outcome *outcome)
{
    struct graph_context *branch = graph_context_branch(report->tool->context, 0);
    tool_clear_progress(report->tool);
    return (struct entry){report, branch ? branch : report->tool->context, property, outcome, {false}};
}

/* The batch goes on after a failure, since its verdicts stand. */
static void close_entry(const struct entry *entry, enum graph_status status)
{
    struct tool *tool = entry->report->tool;
    fflush(stdout);
    if (status != GRAPH_OK) {
        fprintf(stderr, "%s: %s\n", tool->syntax->name, graph_message(entry->context));
        entry->report->troubles++;
    }
    if (entry->context != tool->context)
        graph_context_free(entry->context);
}

void report_outcome(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    struct report *report = data;
    struct entry entry = open_entry(report, property, outcome);
    enum graph_status saving = GRAPH_OK;
    if (report->folder.path)
        saving = folder_save(entry.context, &report->folder, property, outcome, entry.saved);

    bool csv = report->tool->request.report == REPORT_CSV;
    enum graph_status printing = csv ? print_csv_entry(&entry) : print_text_entry(&entry);
    close_entry(&entry, printing != GRAPH_OK ? printing : saving);

    tally(report, property->expected, outcome->verdict);
    if (outcome->verdict == GRAPH_FALSE && property->expected != GRAPH_FALSE) {
        report->refuted = property;
        report->refutations++;
    }
}

const struct graph_property *report_lone_refutation(const struct report *report)
{
    return report->show == SHOW_AUTO && report->refutations == 1 ? report->refuted : NULL;
}

void report_late_trace(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    struct report *report = data;
    const struct graph_properties *batch = &report->tool->properties;
    struct entry entry = open_entry(report, property, outcome);
    if (outcome->evidence && report->refuted != &batch->items[batch->count - 1])
        printf("why %s is false:\n", property->name);
    close_entry(&entry, print_trace(&entry));
}

enum tool_exit report_finish(const struct report *report)
{
    if (report->tool->request.report == REPORT_TEXT) {
        tool_clear_progress(report->tool);
        if (report->show == SHOW_AUTO && report->refutations > 1 && !report->folder.path && isatty(STDOUT_FILENO))
            puts("(--show false prints the traces)");
        printf("%zu true, %zu false", report->verdicts[GRAPH_TRUE], report->verdicts[GRAPH_FALSE]);
        if (report->verdicts[GRAPH_UNKNOWN])
            printf(", %zu unknown", report->verdicts[GRAPH_UNKNOWN]);
        if (report->stated)
            printf("; %zu of %zu expectations met", report->stated - report->surprises, report->stated);
        putchar('\n');
    }

    if (report->troubles)
        return TOOL_ERROR;
    if (report->failures)
        return TOOL_DOES_NOT_HOLD;
    return report->verdicts[GRAPH_UNKNOWN] ? TOOL_UNDECIDED : TOOL_HOLDS;
}
