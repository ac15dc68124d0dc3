/* The command lines of all tools. One table of options drives both parsing and help, and a tool names its groups. */
#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include "graph/graph.h"
#include "values.h"

/* Words whose order matters. */
enum word_role {
    WORD_OPERAND,
    WORD_FORMULA,
    WORD_PROPERTY_FILE,
    WORD_CUT,
    WORD_HIDE,
    WORD_KEEP,
    WORD_RENAME,
    WORD_RULE_FILE,
    WORD_STRONG,
    WORD_PARAMETER,
    WORD_EVIDENCE_FORMAT,
    WORD_REPORT,
    WORD_ROLE_COUNT,
};

struct word {
    enum word_role role;
    const char *text;
};

struct texts {
    const char **items;
    size_t count;
};

enum report_format {
    REPORT_TEXT,
    REPORT_CSV,
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_HTML,
    REPORT_FORMAT_COUNT,
};

/* The verdicts whose traces a report shows. */
enum report_show {
    SHOW_AUTO,
    SHOW_NONE,
    SHOW_FALSE,
    SHOW_ALL,
};

/* How the patterns of CADP's files match. */
enum match_mode {
    MATCH_TOTAL,
    MATCH_GATE,
    MATCH_PARTIAL,
    MATCH_SINGLE,
    MATCH_MULTIPLE,
};

/* What a command line asks for. All-zero holds the defaults. */
struct request {
    struct word *words; /* in the order of the command line */
    size_t word_count;
    struct texts texts[WORD_ROLE_COUNT]; /* the same words, by role */

    const char *output;
    const char *format;
    const char *tau;
    const char *relation;
    const char *preorder;
    const char *classes;
    const char *sync;
    const char *walk;
    const char *seed;
    const char *replay;
    const char *evidence;
    const char *cache;
    unsigned strategy;    /* enum graph_strategy */
    unsigned logic;       /* enum graph_logic */
    unsigned traces;      /* enum graph_traces */
    unsigned report;      /* enum report_format */
    unsigned show;        /* enum report_show */
    unsigned match;       /* enum match_mode */
    unsigned method;      /* enum graph_audit_method */
    unsigned abstraction; /* enum svl_abstraction */
    struct shard shard;
    unsigned threads;
    double timeout;
    size_t max_memory;
    size_t cache_size;
    bool as_is;
    bool explain;
    bool merge;
    bool quiet;
    bool network;
    bool exact;
    bool json;
    bool count;
    bool interactive;
    bool stats;
    bool help;
    bool version;
};

enum option_group {
    OPTIONS_OUTPUT = 1 << 0,
    OPTIONS_RELATION = 1 << 1,
    OPTIONS_RELABEL = 1 << 2,
    OPTIONS_FORMULA = 1 << 3,
    OPTIONS_FOR = 1 << 4,
    OPTIONS_AS_IS = 1 << 5,
    OPTIONS_REPORT = 1 << 6,
    OPTIONS_NETWORK = 1 << 7,
    OPTIONS_INFO = 1 << 8,
    OPTIONS_REDUCE = 1 << 9,
    OPTIONS_COMPARE = 1 << 10,
    OPTIONS_CLASSES = 1 << 11,
    OPTIONS_SYNC = 1 << 12,
    OPTIONS_AUDIT = 1 << 13,
    OPTIONS_MERGE = 1 << 14,
    OPTIONS_SIMULATE = 1 << 15,
    OPTIONS_PROMPT = 1 << 16,
};

struct syntax {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const char *example;
    unsigned groups; /* besides the options of all tools */
    size_t least_operands;
    size_t most_operands;
    bool runs_script; /* all that follows the first operand is the script's */
};

/* Prints why not, if it fails. The request points into `argv`, and is to be released either way. */
bool options_parse(const struct syntax *syntax, int argc, char **argv, struct request *request);
void options_release(struct request *request);

void options_print_help(const struct syntax *syntax);

#endif
