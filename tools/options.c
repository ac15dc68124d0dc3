#include "options.h"

#include "svl.h"
#include "values.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_CHOICE,
    OPTION_THREADS,
    OPTION_SECONDS,
    OPTION_SIZE,
    OPTION_SHARD,
    OPTION_WORD, /* may be repeated */
};

struct option_row {
    const char *name;
    char letter;
    unsigned group; /* 0: all tools */
    enum option_kind kind;
    size_t place; /* the offset of its field in the request, or the role of its words */
    const char *value;
    const char *help;
    const char *const *choices; /* shown in the help, and enforced for OPTION_CHOICE */
    size_t shown;               /* unless 0, only so many of them */
};

#define FIELD(name) offsetof(struct request, name)

static const char *const report_names[] = {"text", "csv", "json", "junit", "html", NULL};
static const char *const match_names[] = {"total", "gate", "partial", "single", "multiple", NULL};
static const char *const show_names[] = {"auto", "none", "false", "all", NULL};

static const struct option_row rows[] = {
    {"network", 0, OPTIONS_NETWORK, OPTION_FLAG, FIELD(network), .help = "keep the components and their rules apart"},
    {"json", 0, OPTIONS_INFO, OPTION_FLAG, FIELD(json), .help = "print one JSON object"},
    {"count", 0, OPTIONS_INFO, OPTION_FLAG, FIELD(count), .help = "count the states of a network's product"},
    {"hide", 0, OPTIONS_RELABEL, OPTION_WORD, WORD_HIDE, "PATTERN", .help = "make these labels internal"},
    {"keep", 0, OPTIONS_RELABEL, OPTION_WORD, WORD_KEEP, "PATTERN", .help = "make all other labels internal"},
    {"cut", 0, OPTIONS_RELABEL, OPTION_WORD, WORD_CUT, "PATTERN", .help = "block these labels"},
    {"rename", 0, OPTIONS_RELABEL, OPTION_WORD, WORD_RENAME, "PATTERN=TEXT",
     .help = "rewrite these labels; \\1 to \\9 are the pattern's groups"},
    {"using", 0, OPTIONS_RELABEL, OPTION_WORD, WORD_RULE_FILE, "FILE", .help = "apply this .hid, .cut or .ren file"},
    {"sync", 0, OPTIONS_SYNC, OPTION_TEXT, FIELD(sync), "FILE",
     .help = "compose two models on the labels of this .sync file"},
    {"match", 0, OPTIONS_RELABEL, OPTION_CHOICE, FIELD(match), "MODE", "how the patterns of such files match",
     .choices = match_names},
    {"for", 0, OPTIONS_FOR, OPTION_WORD, WORD_PROPERTY_FILE, "PROPERTIES",
     .help = "hide and reduce as far as the properties of this file allow"},
    {"formula", 'f', OPTIONS_FORMULA, OPTION_WORD, WORD_FORMULA, "FORMULA", .help = "a property, inline"},
    {"logic", 0, OPTIONS_FORMULA, OPTION_CHOICE, FIELD(logic), "LOGIC", "logic of the properties",
     .choices = graph_logic_names},
    {"traces", 0, OPTIONS_FORMULA, OPTION_CHOICE, FIELD(traces), "KIND", "runs that LTL is judged on",
     .choices = graph_traces_names},
    {"method", 0, OPTIONS_AUDIT, OPTION_CHOICE, FIELD(method), "METHOD", "how to find out",
     .choices = graph_audit_method_names},
    {"abstract", 0, OPTIONS_AUDIT, OPTION_CHOICE, FIELD(abstraction), "WHAT", "what to ignore in a Lua model",
     .choices = svl_abstraction_names},
    {"format", 0, OPTIONS_REPORT | OPTIONS_AUDIT, OPTION_CHOICE, FIELD(report), "FORMAT",
     "form of the report on standard output", .choices = report_names},
    {"report", 0, OPTIONS_REPORT | OPTIONS_AUDIT, OPTION_WORD, WORD_REPORT, "FILE",
     .help = "write a report to this .txt, .csv, .json, .xml or .html file"},
    {"shard", 0, OPTIONS_REPORT, OPTION_SHARD, FIELD(shard), "K/N",
     .help = "decide only part K of N of the properties"},
    {"merge", 0, OPTIONS_MERGE, OPTION_FLAG, FIELD(merge),
     .help = "join the JSON reports of shards, which are the operands"},
    {"show", 0, OPTIONS_REPORT, OPTION_CHOICE, FIELD(show), "WHICH", "verdicts whose traces to print",
     .choices = show_names},
    {"evidence", 0, OPTIONS_REPORT, OPTION_TEXT, FIELD(evidence), "DIR",
     .help = "save each path, lasso or subgraph as DIR/PROPERTY.aut"},
    {"show", 0, OPTIONS_AUDIT, OPTION_CHOICE, FIELD(show), "WHICH", "traces to print", .choices = show_names},
    {"evidence", 0, OPTIONS_AUDIT, OPTION_TEXT, FIELD(evidence), "DIR",
     .help = "save the trace of each cause as DIR/finding-N.aut"},
    {"also", 0, OPTIONS_REPORT | OPTIONS_AUDIT, OPTION_WORD, WORD_EVIDENCE_FORMAT, "FORMAT",
     "save each trace in this format too", .choices = graph_trace_format_names + 1},
    {"explain", 0, OPTIONS_REPORT, OPTION_FLAG, FIELD(explain),
     .help = "say how each property was reduced, and what was tried"},
    {"equivalence", 'e', OPTIONS_REPORT, OPTION_TEXT, FIELD(relation), "RELATION", "behaviour to preserve",
     graph_relation_names, GRAPH_BRANCHING + 1},
    {"equivalence", 'e', OPTIONS_REDUCE, OPTION_TEXT, FIELD(relation), "RELATION", "behaviour to preserve",
     graph_relation_names, GRAPH_READY_SIMULATION},
    {"equivalence", 'e', OPTIONS_COMPARE, OPTION_TEXT, FIELD(relation), "RELATION", "ask whether A equals B",
     .choices = graph_relation_names},
    {"preorder", 'p', OPTIONS_COMPARE, OPTION_TEXT, FIELD(preorder), "PREORDER", "ask whether A refines B",
     .choices = graph_relation_names + GRAPH_SAFETY},
    {"quiet", 'q', OPTIONS_COMPARE, OPTION_FLAG, FIELD(quiet), .help = "print the verdict, and not why"},
    {"evidence", 0, OPTIONS_COMPARE, OPTION_TEXT, FIELD(evidence), "DIR",
     .help = "save why not as DIR/difference.aut or DIR/difference.mcl"},
    {"strong", 0, OPTIONS_RELATION, OPTION_WORD, WORD_STRONG, "PATTERN",
     .help = "actions that sharp bisimulation matches step for step"},
    {"strategy", 0, OPTIONS_REPORT, OPTION_CHOICE, FIELD(strategy), "STRATEGY", "how to decide",
     .choices = graph_strategy_names},
    {"strategy", 0, OPTIONS_REDUCE | OPTIONS_COMPARE, OPTION_CHOICE, FIELD(strategy), "STRATEGY", "how to compose",
     graph_strategy_names, GRAPH_STRATEGY_FLAT + 1},
    {"classes", 0, OPTIONS_CLASSES, OPTION_TEXT, FIELD(classes), "FILE",
     .help = "write the class of each original state to this file"},
    {"as-is", 0, OPTIONS_AS_IS, OPTION_FLAG, FIELD(as_is),
     .help = "ask about the graph as it now is, whatever was hidden or reduced"},
    {"output", 'o', OPTIONS_OUTPUT, OPTION_TEXT, FIELD(output), "FILE",
     .help = "write this file, in the format of its extension"},
    {"to", 0, OPTIONS_OUTPUT, OPTION_TEXT, FIELD(format), "FORMAT", "write this format", .choices = graph_format_names},
    {"walk", 0, OPTIONS_SIMULATE, OPTION_TEXT, FIELD(walk), "STEPS", .help = "take this many steps at random"},
    {"seed", 0, OPTIONS_SIMULATE, OPTION_TEXT, FIELD(seed), "NUMBER", .help = "the seed of the random steps"},
    {"replay", 0, OPTIONS_SIMULATE, OPTION_TEXT, FIELD(replay), "TRACE", .help = "follow this .aut or SEQ file"},
    {"exact", 0, OPTIONS_SIMULATE, OPTION_FLAG, FIELD(exact), .help = "take no hidden step that the trace leaves out"},
    {"output", 'o', OPTIONS_SIMULATE, OPTION_TEXT, FIELD(output), "FILE",
     .help = "save the trace, in the format of the extension"},
    {"to", 0, OPTIONS_SIMULATE, OPTION_TEXT, FIELD(format), "FORMAT", "write this format",
     .choices = graph_trace_format_names},
    {"interactive", 'i', OPTIONS_PROMPT, OPTION_FLAG, FIELD(interactive),
     .help = "start a prompt, after the script if there is one"},
    {"cache", 0, OPTIONS_RELATION | OPTIONS_PROMPT, OPTION_TEXT, FIELD(cache), "DIR",
     .help = "keep verdicts and reduced graphs in this folder, and reuse them"},
    {"cache-size", 0, OPTIONS_RELATION | OPTIONS_PROMPT, OPTION_SIZE, FIELD(cache_size), "SIZE",
     .help = "the most that the cache may take (default: 1G)"},
    {"tau", 0, 0, OPTION_TEXT, FIELD(tau), "LABEL", .help = "the spelling of the internal action in files"},
    {"jobs", 'j', 0, OPTION_THREADS, FIELD(threads), "N", .help = "threads to use (default: the cores available)"},
    {"timeout", 0, 0, OPTION_SECONDS, FIELD(timeout), "SECONDS", .help = "time budget; in a batch, for each property"},
    {"max-memory", 0, 0, OPTION_SIZE, FIELD(max_memory), "SIZE",
     .help = "memory budget, such as 512M or 4G (default: what is free)"},
    {"stats", 0, 0, OPTION_FLAG, FIELD(stats), .help = "print the time and sizes of each step on standard error"},
    {"help", 'h', 0, OPTION_FLAG, FIELD(help), .help = "print this help"},
    {"version", 0, 0, OPTION_FLAG, FIELD(version), .help = "print the version"},
};

enum {
    ROW_COUNT = sizeof rows / sizeof *rows,
    OPERAND_CODE = 1,     /* what getopt gives for an operand */
    FIRST_ROW_CODE = 256, /* past every letter */
    HELP_COLUMN = 30,
};

static bool takes(const struct syntax *syntax, const struct option_row *row)
{
    return !row->group || (syntax->groups & row->group);
}

static int code_of(const struct option_row *row)
{
    return row->letter ? row->letter : FIRST_ROW_CODE + (int)(row - rows);
}

static void print_choices(FILE *stream, const struct option_row *row)
{
    size_t count = row->shown;
    while (!row->shown && row->choices[count])
        count++;
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", row->choices[i]);
}

void options_print_help(const struct syntax *syntax)
{
    printf("usage: %s [OPTION...] %s\n\n%s\n\n", syntax->name, syntax->operands, syntax->summary);
    for (const struct option_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!takes(syntax, row))
            continue;

        int width = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
        width += printf("--%s %s", row->name, row->value ? row->value : "");
        printf("%*s%s", HELP_COLUMN - width, "", row->help);
        if (row->choices) {
            printf(": ");
            print_choices(stdout, row);
        }
        printf("%s\n", row->kind == OPTION_WORD ? " (repeatable)" : "");
    }
    printf("\nexample: %s\nSee %s(1) and hone(7).\n", syntax->example, syntax->name);
}

static void add_word(struct request *request, enum word_role role, const char *text)
{
    request->words[request->word_count++] = (struct word){role, text};
    request->texts[role].items[request->texts[role].count++] = text;
}

static void add_operand(const struct syntax *syntax, struct request *request, const char *text)
{
    add_word(request, !syntax->runs_script && value_is_parameter(text) ? WORD_PARAMETER : WORD_OPERAND, text);
}

static bool store(const struct option_row *row, const char *text, struct request *request)
{
    void *field = (char *)request + row->place;
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
        *(const char **)field = text;
        return *text;
    case OPTION_CHOICE:
        return value_parse_choice(text, row->choices, field);
    case OPTION_THREADS:
        return value_parse_threads(text, field);
    case OPTION_SECONDS:
        return value_parse_seconds(text, field);
    case OPTION_SIZE:
        return value_parse_size(text, field);
    case OPTION_SHARD:
        return value_parse_shard(text, field);
    case OPTION_WORD:
        add_word(request, (enum word_role)row->place, text);
        return *text;
    }
    return false;
}

static void complain_of_value(const struct syntax *syntax, const struct option_row *row, const char *text)
{
    fprintf(stderr, "%s: --%s takes ", syntax->name, row->name);
    if (row->choices)
        print_choices(stderr, row);
    else if (row->kind == OPTION_THREADS)
        fprintf(stderr, "a number from 1 to %d", GRAPH_MAX_THREADS);
    else if (row->kind == OPTION_SECONDS)
        fputs("a number of seconds above 0", stderr);
    else if (row->kind == OPTION_SIZE)
        fputs("a size such as 512M or 4G", stderr);
    else if (row->kind == OPTION_SHARD)
        fprintf(stderr, "K/N, such as 1/4, with K from 1 to N and N up to %d", MOST_SHARDS);
    else
        fputs(row->value, stderr);
    fprintf(stderr, ", not '%s'\n", text);
}

/* The table as getopt_long wants it. */
struct getopt_table {
    struct option names[ROW_COUNT + 1];
    char letters[2 * ROW_COUNT + 2];
};

static struct getopt_table make_getopt_table(const struct syntax *syntax)
{
    struct getopt_table table = {.letters = {syntax->runs_script ? '+' : '-'}};
    struct option *name = table.names;
    char *letter = table.letters + 1;

    for (const struct option_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!takes(syntax, row))
            continue;
        *name++ = (struct option){row->name, row->value ? required_argument : no_argument, NULL, code_of(row)};
        if (row->letter)
            *letter++ = row->letter;
        if (row->letter && row->value)
            *letter++ = ':';
    }
    return table;
}

static bool take_option(const struct syntax *syntax, int code, bool *seen, struct request *request)
{
    for (size_t i = 0; i < ROW_COUNT; i++) {
        const struct option_row *row = &rows[i];
        if (code_of(row) != code || !takes(syntax, row))
            continue;

        if (seen[i] && row->value && row->kind != OPTION_WORD) {
            fprintf(stderr, "%s: --%s is given twice\n", syntax->name, row->name);
            return false;
        }
        seen[i] = true;
        if (store(row, optarg, request))
            return true;
        complain_of_value(syntax, row, optarg);
    }
    return false; /* of an unknown option, getopt has said so */
}

static bool check_operands(const struct syntax *syntax, const struct texts *operands)
{
    if (operands->count < syntax->least_operands)
        fprintf(stderr, "%s: an operand is missing", syntax->name);
    else if (operands->count > syntax->most_operands)
        fprintf(stderr, "%s: '%s' is one operand too many", syntax->name, operands->items[syntax->most_operands]);
    else
        return true;

    fprintf(stderr, "; usage: %s [OPTION...] %s\n", syntax->name, syntax->operands);
    return false;
}

static bool make_room(struct request *request, size_t count)
{
    request->words = calloc(count, sizeof *request->words);
    const char **items = calloc(WORD_ROLE_COUNT * count, sizeof *items);
    for (size_t role = 0; items && role < WORD_ROLE_COUNT; role++)
        request->texts[role].items = items + role * count;
    return request->words && items;
}

bool options_parse(const struct syntax *syntax, int argc, char **argv, struct request *request)
{
    if (!make_room(request, (size_t)argc)) {
        perror(syntax->name);
        return false;
    }

    struct getopt_table table = make_getopt_table(syntax);
    bool seen[ROW_COUNT] = {0};
    argv[0] = (char *)syntax->name; /* for getopt's messages */

    for (int code; (code = getopt_long(argc, argv, table.letters, table.names, NULL)) != -1;) {
        if (code == OPERAND_CODE)
            add_operand(syntax, request, optarg);
        else if (!take_option(syntax, code, seen, request))
            return false;
    }
    for (int i = optind; i < argc; i++)
        add_operand(syntax, request, argv[i]);

    return request->help || request->version || check_operands(syntax, &request->texts[WORD_OPERAND]);
}

void options_release(struct request *request)
{
    free(request->words);
    free((void *)request->texts[0].items);
}
