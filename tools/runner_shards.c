/* The split into shards, and the fingerprints by which a merge tells that they belong together.
 *
 * The properties of all jobs are dealt out in turn, so that a hard model spreads over all shards. A property with
 * parameters has as many instances as its model says: it counts as one for the jobs after it, and all shards load its
 * job. No fingerprint depends on a path or a budget, which may differ from machine to machine. */
#include "runner.h"

#define XXH_INLINE_ALL
#include <inttypes.h>
#include <xxhash.h>

#define BLOCK_SIZE 65536

static void add_number(XXH3_state_t *hash, uint64_t number)
{
    XXH3_128bits_update(hash, &number, sizeof number);
}

static void add_bytes(XXH3_state_t *hash, const void *bytes, size_t size)
{
    add_number(hash, size);
    if (size)
        XXH3_128bits_update(hash, bytes, size);
}

static void add_text(XXH3_state_t *hash, const char *text)
{
    add_bytes(hash, text, text ? strlen(text) + 1 : 0);
}

/* What cannot be read fails when its job is loaded. */
static void add_file(XXH3_state_t *hash, const char *path)
{
    FILE *file = open_regular_file(path);
    if (!file)
        return;

    char block[BLOCK_SIZE];
    while (!feof(file) && !ferror(file))
        add_bytes(hash, block, fread(block, 1, sizeof block, file));
    (void)fclose(file);
}

/* `network` may be NULL. A property's text lacks the macros, libraries and assumptions of its file. */
static void add_question(XXH3_state_t *hash, const struct graph_network *network,
                         const struct graph_properties *properties)
{
    struct graph_fingerprint fingerprint = graph_fingerprint(network, properties);
    add_bytes(hash, &fingerprint, sizeof fingerprint);
    add_number(hash, properties->count);
    for (size_t i = 0; i < properties->count; i++) {
        const struct graph_property *property = &properties->items[i];
        add_text(hash, property->name);
        add_text(hash, property->text);
        add_number(hash, property->expected);
    }
}

static void add_options(XXH3_state_t *hash, const struct tool *tool)
{
    const struct request *request = &tool->request;
    add_text(hash, GRAPH_VERSION);
    add_text(hash, request->tau);
    add_number(hash, request->relation ? 1 + (uint64_t)tool->relation.kind : 0);
    add_number(hash, request->strategy);
    add_number(hash, request->logic);
    add_number(hash, request->traces);
    add_number(hash, request->as_is);
    for (size_t i = 0; i < request->texts[WORD_STRONG].count; i++)
        add_text(hash, request->texts[WORD_STRONG].items[i]);
}

static enum graph_status spell(struct graph_context *context, const XXH3_state_t *hash, char **fingerprint)
{
    XXH128_hash_t value = XXH3_128bits_digest(hash);
    *fingerprint = graph_format(context, "%016" PRIx64 "%016" PRIx64, (uint64_t)value.high64, (uint64_t)value.low64);
    return *fingerprint ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

bool shards_include(const struct slot *slot, size_t property)
{
    const struct results *results = &slot->runner->results;
    return !results->shard || (slot->first + property) % results->shard_count == results->shard - 1;
}

/* Moves `*dealt` past the job. One that has a fault counts as one, and that shard reports it. */
static enum graph_status plan_job(struct graph_context *context, struct slot *slot, XXH3_state_t *hash, size_t *dealt)
{
    const struct svl_job *job = slot->source;
    add_text(hash, job->name);
    add_text(hash, slot->record->parameters);
    add_number(hash, job->strategy);
    add_file(hash, job->model);

    struct graph_properties properties = {0};
    enum graph_status status = slot_read_properties(context, slot, &properties);
    if (status != GRAPH_OK)
        graph_properties_release(&properties);
    add_question(hash, job->network, &properties);

    bool is_counted = true;
    slot->first = *dealt;
    slot->is_skipped = !shards_include(slot, 0);
    for (size_t i = 0; i < properties.count; i++) {
        is_counted &= !properties.items[i].template;
        slot->is_skipped &= is_counted && !shards_include(slot, i);
    }
    slot->record->property_count = is_counted ? properties.count : 0;
    *dealt += properties.count ? properties.count : 1;
    graph_properties_release(&properties);
    return status == GRAPH_OUT_OF_MEMORY ? status : GRAPH_OK;
}

enum graph_status shards_plan(struct runner *runner)
{
    struct graph_context *context = runner->tool->context;
    struct results *results = &runner->results;
    XXH3_state_t hash = {0};
    XXH3_128bits_reset(&hash);
    add_options(&hash, runner->tool);

    size_t dealt = 0;
    for (size_t i = 0; results->is_campaign && i < results->jobs.count; i++)
        GRAPH_TRY(plan_job(context, &runner->slots[i], &hash, &dealt));
    return spell(context, &hash, &results->fingerprint);
}

enum graph_status shards_mark_job(struct graph_context *context, struct slot *slot)
{
    XXH3_state_t hash = {0};
    XXH3_128bits_reset(&hash);
    add_question(&hash, slot->folder.network, &slot->properties);
    return spell(context, &hash, &slot->record->fingerprint);
}
