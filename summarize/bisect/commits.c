#include "summarize/bisect/commits.h"

#include "base/git.h"
#include "base/map.h"

Str merge_base(Arena *arena, Str a, Str b) {
    return git_line(arena, GIT("merge-base", a.data, b.data));
}

Strs chain_of_commits(Arena *arena, Str good, Str bad) {
    SCRATCH(scratch);
    Str list;
    git_output(&scratch,
               GIT("rev-list", "--ancestry-path", "--parents",
                   format(&scratch, "%s..%s", good.data, bad.data).data, "--"),
               &list);
    Interner commits = {0};
    Strs parents = {0}; // by commit
    while (list.len) {
        Str line = take_until(&list, '\n');
        intern(&scratch, &commits, take_word(&line));
        PUSH(&scratch, &parents, line);
    }
    Strs newest_first = {0}, chain = {0};
    for (uint32_t at = interned_id(&commits, bad); at < parents.len;) {
        PUSH(&scratch, &newest_first, interned(&commits, at));
        Str parent, others = parents.items[at];
        do
            parent = take_word(&others);
        while (parent.len && !str_equal(parent, good) && !is_interned(&commits, parent));
        at = interned_id(&commits, parent);
    }
    if (newest_first.len)
        PUSH(arena, &chain, good);
    while (newest_first.len)
        PUSH(arena, &chain, str_copy(arena, newest_first.items[--newest_first.len]));
    return chain;
}

Str merged_parent(Arena *arena, Str commit, Str known_parent) {
    Str parents =
        git_line(arena, GIT("log", "-1", "--no-show-signature", "--format=%P", commit.data, "--"));
    Str first = take_word(&parents), second = take_word(&parents);
    if (!second.len || parents.len)
        return S("");
    return str_copy(arena, str_equal(first, known_parent) ? second : first);
}

Str commit_subject(Arena *arena, Str commit) {
    return git_line(arena,
                    GIT("log", "-1", "--no-show-signature", "--format=%s", commit.data, "--"));
}
