/* Hiding, cutting and renaming: each label gets an image, and each rule the image of its result.
 *
 * The patterns are matched against the subjects: the labels, followed by the parts of multi-actions. A multi-action is
 * treated part by part, unless a pattern spells it out, or matches all of it while none matches a part. */
#include "lts/pattern_matcher.h"
#include "lts/weight.h"
#include "network/operator.h"

#define POLL_INTERVAL 1024

struct relabeller {
    struct graph_context *context;
    const struct graph_network *operand;
    const struct graph_relabelling *job;
    bool quiet; /* the labels are hidden ones, so nothing about them is reported */
    struct graph_draft draft;
    struct graph_labels *subjects;
    struct graph_matcher matcher;
    struct graph_hit *hits; /* by subject */
    uint32_t *images;       /* by label; GRAPH_NONE if it is cut */

    /* The label at hand. */
    struct graph_text image;
    size_t kept_parts;
    bool changed;
    bool hidden; /* wholly or in part */
    bool cut;
};

/* The modes that see a label as mere text cut and rename it as such. */
static bool goes_by_parts(const struct graph_relabelling *job)
{
    enum graph_match match = job->selection.patterns.match;
    return job->kind == GRAPH_RELABEL_HIDE || match == GRAPH_MATCH_USER || match == GRAPH_MATCH_GATE;
}

static enum graph_status protect_tau(struct relabeller *relabeller)
{
    const struct graph_relabelling *job = relabeller->job;
    struct graph_matcher *matcher = &relabeller->matcher;
    bool named = matcher->names_tau && !graph_labels_has(relabeller->subjects, GRAPH_TAU_WORD);
    bool harmless = job->kind == GRAPH_RELABEL_HIDE || job->selection.all_but;

    for (uint32_t i = 0; i < matcher->source.count; i++) {
        if (graph_spells_tau(job->tau, matcher->source.texts[i]) && !matcher->patterns[i].used) {
            named = matcher->patterns[i].used = true;
            matcher->culprit = harmless ? GRAPH_NONE : i;
        }
    }

    if (!named || harmless)
        return GRAPH_OK;
    return graph_fail(relabeller->context, GRAPH_BAD_INPUT, "the internal action cannot be %s",
                      job->kind == GRAPH_RELABEL_CUT ? "cut" : "renamed");
}

static enum graph_status match_subjects(struct relabeller *relabeller)
{
    struct graph_context *context = relabeller->context;
    const struct graph_relabelling *job = relabeller->job;
    GRAPH_TRY(graph_matcher_init(context, &relabeller->matcher, &job->selection.patterns, relabeller->subjects));
    if (job->kind == GRAPH_RELABEL_RENAME)
        GRAPH_TRY(graph_matcher_check_replacements(&relabeller->matcher, job->replacements));

    uint32_t count = graph_labels_count(relabeller->subjects);
    GRAPH_TRY(GRAPH_NEW(context, relabeller->hits, count));
    for (uint32_t subject = 1; subject < count; subject++) {
        relabeller->hits[subject] = graph_matcher_find(&relabeller->matcher, subject);
        if (subject % POLL_INTERVAL == 0)
            GRAPH_TRY(graph_poll(context, "matching labels", subject));
    }

    if (relabeller->quiet)
        return GRAPH_OK;
    GRAPH_TRY(protect_tau(relabeller));
    graph_matcher_warn(&relabeller->matcher);
    return GRAPH_OK;
}

/* Appends the new text of a subject, unless that is the internal action. */
static enum graph_status rename_subject(struct relabeller *relabeller, uint32_t subject, struct graph_hit hit,
                                        bool *internal)
{
    struct graph_text *image = &relabeller->image;
    size_t start = image->count;
    const char *old = graph_labels_text(relabeller->subjects, subject);
    const char *replacement = relabeller->job->replacements[hit.pattern];
    GRAPH_TRY(graph_matcher_replace(&relabeller->matcher, subject, hit, replacement, image));

    if (image->count == start && !relabeller->quiet) {
        relabeller->matcher.culprit = hit.pattern;
        return graph_fail(relabeller->context, GRAPH_BAD_INPUT, "renaming leaves \"%.200s\" without a name", old);
    }

    /* A visible label may be spelt like the internal action, and stays visible if it keeps that spelling. */
    *internal = graph_spells_tau(relabeller->job->tau, image->items + start) && strcmp(image->items + start, old) != 0;
    const char *offers = hit.extent == GRAPH_HIT_GATE ? old + hit.length : "";
    return graph_text_append(relabeller->context, image, offers, strlen(offers));
}

/* Adds what becomes of a label, or of one part of it, to the image. */
static enum graph_status map_subject(struct relabeller *relabeller, uint32_t subject, struct graph_hit hit)
{
    const struct graph_relabelling *job = relabeller->job;
    struct graph_text *image = &relabeller->image;
    size_t start = image->count;
    bool selected = (hit.extent != GRAPH_HIT_NONE) != job->selection.all_but;
    bool internal = selected && job->kind == GRAPH_RELABEL_HIDE;

    if (relabeller->kept_parts > 0)
        GRAPH_TRY(graph_text_append(relabeller->context, image, "|", 1));
    struct graph_span old = graph_labels_span(relabeller->subjects, subject);
    if (selected && job->kind == GRAPH_RELABEL_RENAME)
        GRAPH_TRY(rename_subject(relabeller, subject, hit, &internal));
    else
        GRAPH_TRY(graph_text_append(relabeller->context, image, old.text, old.length));

    if (internal)
        image->count = start;
    relabeller->kept_parts += !internal;
    relabeller->changed |= selected;
    relabeller->hidden |= internal;
    relabeller->cut |= selected && job->kind == GRAPH_RELABEL_CUT;
    return GRAPH_OK;
}

static bool next_subject(const struct relabeller *relabeller, struct graph_span *rest, uint32_t *subject)
{
    struct graph_span part;
    if (!graph_label_next_part(rest, &part))
        return false;
    *subject = graph_labels_find(relabeller->subjects, part.text, part.length);
    return true;
}

static bool is_taken_whole(const struct relabeller *relabeller, uint32_t label)
{
    struct graph_span rest = graph_labels_span(relabeller->subjects, label);
    enum graph_extent extent = relabeller->hits[label].extent;
    if (extent == GRAPH_HIT_EQUAL || !goes_by_parts(relabeller->job) ||
        !graph_label_is_multiple(rest.text, rest.length))
        return true;

    for (uint32_t subject = 0; next_subject(relabeller, &rest, &subject);)
        if (relabeller->hits[subject].extent != GRAPH_HIT_NONE)
            return false;
    return true;
}

static enum graph_status map_label(struct relabeller *relabeller, uint32_t label, uint32_t *result)
{
    struct graph_context *context = relabeller->context;
    struct graph_text *image = &relabeller->image;
    image->count = relabeller->kept_parts = 0;
    relabeller->changed = relabeller->hidden = relabeller->cut = false;

    struct graph_span text = graph_labels_span(relabeller->subjects, label);
    struct graph_span rest = text;
    if (is_taken_whole(relabeller, label))
        GRAPH_TRY(map_subject(relabeller, label, relabeller->hits[label]));
    else
        for (uint32_t subject = 0; next_subject(relabeller, &rest, &subject);)
            GRAPH_TRY(map_subject(relabeller, subject, relabeller->hits[subject]));

    *result = relabeller->cut ? GRAPH_NONE : GRAPH_TAU;
    if (relabeller->hidden && relabeller->job->remember)
        GRAPH_TRY(graph_draft_remember(&relabeller->draft, relabeller->subjects, label));
    if (relabeller->cut)
        GRAPH_TRY(graph_draft_declare(&relabeller->draft, text.text));
    else if (relabeller->changed)
        GRAPH_TRY(graph_draft_conceal(&relabeller->draft, text.text));
    if (relabeller->cut || relabeller->kept_parts == 0)
        return GRAPH_OK;

    if (relabeller->changed) {
        GRAPH_TRY(graph_label_sort_parts(context, image->items, image->count));
        text = (struct graph_span){image->items, image->count};
    }
    struct graph_labels *labels = relabeller->draft.network->labels;
    GRAPH_TRY(graph_labels_intern(context, labels, text.text, text.length, result));

    /* What is left of a multi-action stands for steps that did not have that label. */
    if (relabeller->hidden && relabeller->job->remember)
        GRAPH_TRY(graph_draft_remember(&relabeller->draft, labels, *result));
    return GRAPH_OK;
}

/* Lumping has changed the weights that a pattern sees, and any reduction has merged steps that would now add up. */
static void note_weights(struct relabeller *relabeller, uint32_t label)
{
    struct graph_network *network = relabeller->draft.network;
    uint32_t image = relabeller->images[label];
    if (!relabeller->changed || !network->history.relations)
        return;

    bool was_lumped = network->history.relations & GRAPH_WEIGHTS_LUMPED &&
                      graph_label_weight(graph_labels_text(relabeller->operand->labels, label)).kind;
    if (was_lumped || (image != GRAPH_NONE && graph_label_weight(graph_labels_text(network->labels, image)).kind))
        network->history.relations |= GRAPH_WEIGHTS_DISTURBED;
}

static enum graph_status relabel(struct relabeller *relabeller)
{
    struct graph_context *context = relabeller->context;
    const struct graph_network *operand = relabeller->operand;
    GRAPH_TRY(graph_draft_start(context, &relabeller->draft, &operand, 1));
    relabeller->subjects = graph_labels_share(operand->labels);
    if (goes_by_parts(relabeller->job))
        GRAPH_TRY(graph_labels_include_parts(context, &relabeller->subjects, operand->labels));
    GRAPH_TRY(match_subjects(relabeller));

    uint32_t count = graph_labels_count(operand->labels);
    GRAPH_TRY(GRAPH_NEW(context, relabeller->images, count));
    for (uint32_t label = 1; label < count; label++) {
        GRAPH_TRY(map_label(relabeller, label, &relabeller->images[label]));
        note_weights(relabeller, label);
        if (relabeller->images[label] != GRAPH_NONE)
            GRAPH_TRY(graph_draft_derive(&relabeller->draft, relabeller->images[label], operand, label));
        if (label % POLL_INTERVAL == 0)
            GRAPH_TRY(graph_poll(context, "relabelling", label));
    }

    for (size_t i = 0; i < operand->rules.count; i++) {
        const struct graph_rule *rule = &operand->rules.items[i];
        if (relabeller->images[rule->result] != GRAPH_NONE)
            GRAPH_TRY(graph_network_add_rule(context, relabeller->draft.network, operand->moves.items + rule->first,
                                             rule->count, relabeller->images[rule->result]));
    }
    return GRAPH_OK;
}

static enum graph_status finish(struct relabeller *relabeller, enum graph_status status, struct graph_network **result)
{
    graph_matcher_release(&relabeller->matcher);
    graph_labels_free(relabeller->subjects);
    graph_free(relabeller->hits);
    graph_free(relabeller->images);
    graph_free(relabeller->image.items);
    return graph_draft_finish(&relabeller->draft, status, result);
}

static enum graph_status rename_table(const struct relabeller *outer, struct graph_labels *labels,
                                      struct graph_network **result)
{
    struct graph_network table = {.labels = labels};
    struct relabeller inner = {.context = outer->context, .operand = &table, .job = outer->job, .quiet = true};
    return finish(&inner, relabel(&inner), result);
}

/* A hidden label is remembered by the name that it would now have, too. */
static enum graph_status rename_hidden(struct relabeller *outer)
{
    struct graph_network *renamed = NULL;
    enum graph_status status = rename_table(outer, outer->operand->history.hidden, &renamed);

    for (uint32_t label = 1; status == GRAPH_OK && label < graph_labels_count(renamed->labels); label++)
        status = graph_draft_remember(&outer->draft, renamed->labels, label);
    graph_network_free(renamed);
    return status;
}

/* A declared gate may have no label yet, and is declared by its new name all the same. */
static enum graph_status rename_declared(struct relabeller *outer)
{
    struct graph_network *renamed = NULL;
    enum graph_status status = rename_table(outer, outer->operand->gates.declared, &renamed);
    for (uint32_t label = 1; status == GRAPH_OK && label < graph_labels_count(renamed->labels); label++)
        status = graph_draft_declare(&outer->draft, graph_labels_text(renamed->labels, label));
    graph_network_free(renamed);
    return status;
}

enum graph_status graph_apply_relabelling(struct graph_context *context, const struct graph_network *network,
                                          const struct graph_relabelling *relabelling, uint32_t *culprit,
                                          struct graph_network **result)
{
    struct relabeller relabeller = {
        .context = context, .operand = network, .job = relabelling, .matcher.culprit = GRAPH_NONE};
    enum graph_status status = relabel(&relabeller);
    *culprit = relabeller.matcher.culprit;

    if (status == GRAPH_OK && relabelling->kind == GRAPH_RELABEL_RENAME && network->history.hidden)
        status = rename_hidden(&relabeller);
    if (status == GRAPH_OK && relabelling->kind == GRAPH_RELABEL_RENAME && network->gates.declared)
        status = rename_declared(&relabeller);
    return finish(&relabeller, status, result);
}

static enum graph_status apply(struct graph_context *context, const struct graph_network *network,
                               struct graph_relabelling job, struct graph_network **result)
{
    uint32_t culprit = 0;
    job.tau[0] = job.selection.patterns.match == GRAPH_MATCH_USER ? GRAPH_TAU_WORD : GRAPH_CADP_TAU;
    job.tau[1] = network->tau;
    return graph_apply_relabelling(context, network, &job, &culprit, result);
}

enum graph_status graph_hide(struct graph_context *context, const struct graph_network *network,
                             const struct graph_selection *selection, bool remember, struct graph_network **result)
{
    struct graph_relabelling job = {.kind = GRAPH_RELABEL_HIDE, .selection = *selection, .remember = remember};
    return apply(context, network, job, result);
}

enum graph_status graph_cut(struct graph_context *context, const struct graph_network *network,
                            const struct graph_selection *selection, struct graph_network **result)
{
    struct graph_relabelling job = {.kind = GRAPH_RELABEL_CUT, .selection = *selection};
    return apply(context, network, job, result);
}

enum graph_status graph_rename(struct graph_context *context, const struct graph_network *network,
                               const struct graph_patterns *patterns, const char *const *replacements,
                               struct graph_network **result)
{
    struct graph_relabelling job = {
        .kind = GRAPH_RELABEL_RENAME, .selection.patterns = *patterns, .replacements = replacements, .remember = true};
    return apply(context, network, job, result);
}
