/* The files that an expression names: finding them, reading each once, and those that hold patterns. */
#include "io/exp_parser.h"

#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

enum graph_status graph_exp_keep(struct exp_parser *parser, char *text)
{
    if (text && GRAPH_PUSH(parser->context, parser->scraps, text) == GRAPH_OK)
        return GRAPH_OK;
    graph_free(text);
    return GRAPH_OUT_OF_MEMORY;
}

enum graph_status graph_exp_open(struct exp_parser *parser, const char *path, struct exp_file **file)
{
    struct graph_context *context = parser->context;
    struct stat facts;
    if (stat(path, &facts) != 0)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));

    uint64_t identity[] = {facts.st_dev, facts.st_ino};
    uint32_t number = 0;
    GRAPH_TRY(graph_intern(context, &parser->identities, identity, sizeof identity, &number));
    if (number == parser->files.count) {
        GRAPH_TRY(GRAPH_PUSH(context, parser->files, NULL));
        GRAPH_TRY(GRAPH_NEW(context, parser->files.items[number], 1));
        if (!(parser->files.items[number]->path = graph_copy_string(context, path)))
            return GRAPH_OUT_OF_MEMORY;
    }
    *file = parser->files.items[number];
    return GRAPH_OK;
}

/* Sets `*file` if there is one at the path that the three pieces make. */
static enum graph_status try_path(struct exp_parser *parser, int folder_length, const char *name, const char *extension,
                                  struct exp_file **file)
{
    char *path =
        graph_format(parser->context, "%.*s%s%s", folder_length, graph_exp_place(parser).path, name, extension);
    if (!path)
        return GRAPH_OUT_OF_MEMORY;

    struct stat facts;
    bool found = stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
    enum graph_status status = found ? graph_exp_open(parser, path, file) : GRAPH_OK;
    graph_free(path);
    return status;
}

enum graph_status graph_exp_locate(struct exp_parser *parser, const char *const *extensions, struct exp_file **file)
{
    if (!graph_exp_sees_name(parser))
        return graph_exp_unexpected(parser, "the name of a file");

    struct exp_place place = graph_exp_place(parser);
    const char *name = graph_exp_text(parser, 0);
    bool bare = !strchr(basename(name), '.');
    int folders[] = {name[0] == '/' ? 0 : graph_folder_length(place.path), 0};

    *file = NULL;
    for (size_t f = 0; !*file && f < sizeof folders / sizeof *folders; f++) {
        for (size_t e = 0; bare && !*file && extensions[e]; e++)
            GRAPH_TRY(try_path(parser, folders[f], name, extensions[e], file));
        if (!*file)
            GRAPH_TRY(try_path(parser, folders[f], name, "", file));
    }

    if (*file)
        return GRAPH_OK;
    return graph_exp_fail(parser, place, GRAPH_SYSTEM_ERROR, "there is no file \"%.500s%s\"%s", name,
                          bare ? extensions[0] : "",
                          name[0] == '/' ? "" : " beside this one or in the working directory");
}

enum graph_status graph_exp_read_patterns(struct exp_parser *parser, enum graph_rule_file_kind kind,
                                          const char *const *extensions, bool *all_but)
{
    struct exp_file *file = NULL;
    GRAPH_TRY(graph_exp_locate(parser, extensions, &file));
    if (!file->rules || file->rules->kind != kind) {
        struct graph_rule_file *rules = NULL;
        GRAPH_TRY(graph_rule_file_read(parser->context, file->path, kind, &rules));
        graph_rule_file_free(file->rules);
        file->rules = rules;
    }
    graph_exp_advance(parser);

    const struct graph_rule_file *rules = file->rules;
    *all_but = rules->all_but;
    for (size_t i = 0; i < rules->count; i++) {
        struct exp_pattern pattern = {rules->patterns[i], rules->replacements[i], {file->path, rules->lines[i]}};
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->patterns, pattern));
    }
    return GRAPH_OK;
}

static void free_file(struct exp_file *file)
{
    if (!file)
        return;
    graph_free(file->path);
    graph_network_free(file->network);
    graph_rule_file_free(file->rules);
    GRAPH_FREE_ALL(file->contents, file->tokens.items, file->texts, file->capitals, file);
}

void graph_exp_release(struct exp_parser *parser)
{
    for (size_t i = 0; i < parser->files.count; i++)
        free_file(parser->files.items[i]);
    for (size_t i = 0; i < parser->scraps.count; i++)
        graph_free(parser->scraps.items[i]);
    for (size_t i = 0; i < parser->owned.count; i++)
        graph_network_free(parser->owned.items[i]);

    graph_interner_release(&parser->identities);
    GRAPH_FREE_ALL(parser->files.items, parser->cursors.items, parser->scraps.items, parser->networks.items,
                   parser->owned.items, parser->patterns.items, parser->levels.items, parser->entries.items,
                   parser->names.items, parser->infixes.items);
}
