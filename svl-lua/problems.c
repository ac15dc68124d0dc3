/* The problems in a folder and below it. A problem is a folder with files of properties and a model. */
#include "jobs.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The model is the one file of the best rank. */
enum rank {
    RANK_NONE,
    RANK_GRAPH,
    RANK_NETWORK,
    RANK_NAMED,
};

static bool ends_with(const char *name, const char *const *endings, size_t count)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < count; i++)
        if (length >= strlen(endings[i]) && strcasecmp(name + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static bool holds_properties(const char *name)
{
    static const char *const endings[] = {".props", ".ctl", ".ltl", ".mcl", ".mcf", "properties.txt"};
    return ends_with(name, endings, COUNT(endings));
}

static enum rank rank_of(const char *name)
{
    static const char *const networks[] = {".exp", ".lua", ".pnml", ".dot", ".ltz"};
    static const char *const graphs[] = {".aut", ".aut.gz", ".fsm"};
    bool network = ends_with(name, networks, COUNT(networks)) && strcasecmp(name, "verify.lua") != 0 &&
                   strcasecmp(name, "campaign.lua") != 0;
    if (!network && !ends_with(name, graphs, COUNT(graphs)))
        return RANK_NONE;
    if (strncasecmp(name, "network.", strlen("network.")) == 0 || strncasecmp(name, "model.", strlen("model.")) == 0)
        return RANK_NAMED;
    return network ? RANK_NETWORK : RANK_GRAPH;
}

/* Numbers count by value, and the locale does not, so every machine has the same order. */
static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

static bool is_listed(const FTSENT *file)
{
    return file->fts_name[0] != '.' && file->fts_info != FTS_D && file->fts_info != FTS_DC;
}

static enum graph_status choose_model(struct graph_context *context, const char *folder, const FTSENT *files,
                                      struct svl_job *job)
{
    const FTSENT *best[2] = {NULL};
    enum rank best_rank = RANK_NONE;
    for (const FTSENT *file = files; file; file = file->fts_link) {
        enum rank rank = is_listed(file) ? rank_of(file->fts_name) : RANK_NONE;
        if (rank > best_rank) {
            best[0] = file;
            best[1] = NULL;
            best_rank = rank;
        } else if (rank == best_rank && rank != RANK_NONE) {
            best[1] = file;
        }
    }

    if (best[1])
        job->fault =
            graph_format(context, "%s: both %s and %s may be the model; call it model.*, or list it in a script",
                         folder, best[0]->fts_name, best[1]->fts_name);
    else if (best[0])
        job->model = graph_format(context, "%s/%s", folder, best[0]->fts_name);
    return !best[0] || job->fault || job->model ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

struct survey {
    struct graph_context *context;
    const struct svl_job *pattern;
    size_t root_length;
    struct svl_jobs *jobs;
};

static enum graph_status describe(const struct survey *survey, const char *folder, const FTSENT *files,
                                  struct svl_job *job)
{
    struct graph_context *context = survey->context;
    for (const FTSENT *file = files; file; file = file->fts_link)
        if (is_listed(file) && holds_properties(file->fts_name))
            GRAPH_TRY(svl_add_text(context, &job->files, graph_format(context, "%s/%s", folder, file->fts_name)));
    if (job->files.count == 0)
        return GRAPH_OK;

    GRAPH_TRY(choose_model(context, folder, files, job));
    if (!job->model && !job->fault) {
        graph_report(context, GRAPH_EVENT_WARNING, "%s has properties and no model, and is left out", folder);
        return GRAPH_OK;
    }
    job->name = graph_format(context, "%s%s", survey->pattern->name, folder + survey->root_length);
    return job->name ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status visit(const struct survey *survey, FTS *tree, const FTSENT *folder)
{
    const struct svl_job *pattern = survey->pattern;
    struct svl_job job = {.reading = pattern->reading, .strategy = pattern->strategy, .timeout = pattern->timeout};

    /* Listing the files leaves a slash after the path that fts keeps. */
    char *path = graph_copy_text(survey->context, folder->fts_path, folder->fts_pathlen);
    enum graph_status status = path ? describe(survey, path, fts_children(tree, 0), &job) : GRAPH_OUT_OF_MEMORY;
    graph_free(path);
    if (status == GRAPH_OK && job.name)
        status = GRAPH_PUSH(survey->context, *survey->jobs, job);
    if (status != GRAPH_OK || !job.name)
        svl_job_release(&job);
    return status;
}

static enum graph_status walk(const struct survey *survey, FTS *tree)
{
    for (FTSENT *entry; (errno = 0, entry = fts_read(tree));) {
        bool hidden = entry->fts_level > 0 && entry->fts_name[0] == '.';
        GRAPH_TRY(graph_poll(survey->context, "looking for problems", survey->jobs->count));
        if (entry->fts_info == FTS_NS && entry->fts_errno == ENOENT && entry->fts_level > 0)
            continue; /* such as the temporary file of another shard, renamed since it was listed */
        if (hidden)
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            return graph_fail(survey->context, GRAPH_SYSTEM_ERROR, "%s: %s", entry->fts_path,
                              strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_D)
            GRAPH_TRY(visit(survey, tree, entry));
    }
    return errno ? graph_fail(survey->context, GRAPH_SYSTEM_ERROR, "%s", strerror(errno)) : GRAPH_OK;
}

/* `root` has no slash at its end. */
static enum graph_status survey_root(struct graph_context *context, char *root, const struct svl_job *pattern,
                                     struct svl_jobs *jobs)
{
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", root, strerror(errno));

    size_t known = jobs->count;
    enum graph_status status = walk(&(struct survey){context, pattern, strlen(root), jobs}, tree);
    fts_close(tree);
    if (status == GRAPH_OK && jobs->count == known)
        return graph_fail(context, GRAPH_BAD_INPUT,
                          "%s holds no problem: a folder with a model, and properties in *.props, *.ctl, *.ltl, *.mcl, "
                          "*.mcf or *properties.txt",
                          root);
    return status;
}

enum graph_status svl_find_problems(struct graph_context *context, const char *path, const struct svl_job *pattern,
                                    struct svl_jobs *jobs)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;

    char *real = realpath(path, NULL);
    if (!real)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));
    struct svl_job named = *pattern;
    named.name = pattern->name ? pattern->name : strrchr(real, '/') + 1;

    char *root = graph_copy_text(context, path, length);
    enum graph_status status = root ? survey_root(context, root, &named, jobs) : GRAPH_OUT_OF_MEMORY;
    graph_free(root);
    free(real);
    return status;
}
