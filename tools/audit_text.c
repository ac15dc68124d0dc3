/* The findings as text. Only a cause, an open question, an error or the sum starts a line; all else is indented. */
#include "audit.h"
#include "escape.h"

/* What --show auto prints at most. */
enum {
    FEW_CAUSES = 100,
    FEW_TRACES = 10,
    FEW_EFFECTS = 6,
    FEW_HARMLESS = 5,
};

struct census findings_count(const struct findings *findings)
{
    struct census census = {.tally = results_tally(&findings->results)};
    size_t *standings = census.tally.standings;
    for (size_t i = 0; i < findings->groups.count; i++) {
        const struct group *group = &findings->groups.items[i];
        standings[group->fails ? STANDING_FAILS : STANDING_HOLDS]++;
        for (const struct graph_fault *fault = group->faults; fault < group->faults + group->count; fault++) {
            census.findings += !fault->harmless;
            census.possible += !fault->harmless && fault->possible;
            census.harmless += fault->harmless;
        }
    }
    standings[STANDING_UNDECIDED] += findings->audit.open.count + findings->results.interrupted;
    census.tally.seconds = findings->results.seconds;
    census.status = report_exit_code(&census.tally);
    return census;
}

const char *findings_component(const struct findings *findings, const struct graph_fault *fault)
{
    return fault->component == GRAPH_NONE ? NULL : findings->network->components.items[fault->component].name;
}

static void print_part(FILE *stream, const char *before, const char *text, const char *after)
{
    if (!text)
        return;
    fputs(before, stream);
    escape_print(stream, ESCAPE_NAME, text);
    fputs(after, stream);
}

static void print_fault(FILE *stream, const struct findings *findings, const struct graph_fault *fault)
{
    fputs(graph_fault_names[fault->kind], stream);
    fputs(fault->possible ? " (possible)" : "", stream);
    fputs(fault->harmless ? " (harmless)" : "", stream);
    print_part(stream, " in ", findings_component(findings, fault), "");
    print_part(stream, " at ", fault->place, "");
    print_part(stream, ": ", fault->text, "\n");
}

char *findings_list(const struct findings *findings, const struct graph_fault *faults, size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < count; i++)
        print_fault(stream, findings, &faults[i]);
    (void)fclose(stream);
    return text;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

void findings_print_sum(FILE *stream, const struct findings *findings)
{
    struct census census = findings_count(findings);
    size_t causes = census.tally.standings[STANDING_FAILS];
    size_t open = findings->audit.open.count;
    if (findings->results.interrupted || findings->results.jobs.items->error) {
        fputs(findings->results.interrupted ? "interrupted" : "the audit failed", stream);
        return;
    }

    if (census.findings)
        fprintf(stream, "%zu finding%s with %zu cause%s", census.findings, plural(census.findings), causes,
                plural(causes));
    else
        fputs(census.harmless ? "no faults" : "no findings", stream);
    if (census.possible)
        fprintf(stream, ", %zu of them only possible", census.possible);
    if (census.harmless)
        fprintf(stream, "; %zu harmless finding%s", census.harmless, plural(census.harmless));
    if (open)
        fprintf(stream, "; %zu question%s open", open, plural(open));
}

static void print_group(FILE *stream, const struct findings *findings, const struct group *group, bool is_brief)
{
    print_fault(stream, findings, group->faults);
    if (!is_brief || group - findings->groups.items < FEW_TRACES)
        text_print_trace(stream, group->record.trace);
    else if (group->record.trace)
        fputs("  (--show false prints its trace)\n", stream);
    text_print_files(stream, &group->record, group->saved);

    size_t shown = is_brief && group->count > FEW_EFFECTS + 2 ? FEW_EFFECTS + 1 : group->count;
    fputs(shown > 1 ? "  with the same cause:\n" : "", stream);
    for (size_t i = 1; i < shown; i++) {
        fputs("    ", stream);
        print_fault(stream, findings, &group->faults[i]);
    }
    if (shown < group->count)
        fprintf(stream, "    and %zu more, which --show false lists\n", group->count - shown);
}

void findings_write_text(FILE *stream, const struct findings *findings, enum report_show show)
{
    size_t harmless = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < findings->groups.count; i++) {
        const struct group *group = &findings->groups.items[i];
        harmless += !group->fails;
        if (show == SHOW_AUTO && (i >= FEW_CAUSES || harmless > FEW_HARMLESS))
            left_out += group->count;
        else
            print_group(stream, findings, group, show == SHOW_AUTO);
    }
    if (left_out)
        fprintf(stream, "  and %zu more finding%s, which --show false lists\n", left_out, plural(left_out));

    for (size_t i = 0; i < findings->audit.open.count; i++)
        print_part(stream, "open: ", findings->audit.open.items[i], "\n");
    print_part(stream, "error: ", findings->results.jobs.items->error, "\n");
    findings_print_sum(stream, findings);
    fputc('\n', stream);
}
