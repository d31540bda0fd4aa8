#include "summarize/source/source_text.h"

#include "base/number.h"

static Strs path_components(Arena *arena, Str path) {
    Text slashed = {.arena = arena};
    text_add_replacing(&slashed, path, "\\", "/");
    Strs components = {0};
    for (Str rest = text_str(&slashed); rest.len;) {
        Str component = take_until(&rest, '/');
        if (str_is(component, ".."))
            components.len -= components.len > 0;
        else if (component.len && !str_is(component, "."))
            PUSH(arena, &components, component);
    }
    return components;
}

// A library's index.js or malloc.c is not the repository's.
static bool is_foreign(Str path, Strs outer_components) {
    static const char *const roots[] = {
        "/usr/include/",  "/usr/lib",       "/usr/share/", "/usr/local/include/",
        "/usr/local/lib", "/usr/local/go/", "/rustc/",     "node:"};
    static const char *const stores[] = {"node_modules", "site-packages", "dist-packages",
                                         ".cargo",       "sysdeps",       NULL};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (str_starts(path, roots[i]))
            return true;
    EACH (const Str, component, outer_components)
        if (str_among(*component, stores) || str_has(*component, "@v"))
            return true;
    return false;
}

size_t path_likeness(Arena *arena, Str profiled, Str tracked) {
    if (!str_equal(path_base(profiled), path_base(tracked)))
        return 0;
    Strs a = path_components(arena, profiled), b = path_components(arena, tracked);
    size_t shared = 0;
    for (; a.len && b.len && str_equal(*LAST(a), *LAST(b)); shared++) {
        a.len--;
        b.len--;
    }
    return (a.len && b.len) || is_foreign(profiled, a) ? 0 : shared;
}

// What compilers add to a name: f.constprop.0, Go's f.func1, Rust's f::h0123456789abcdef.
static bool is_decoration(Str word) {
    enum { RUST_HASH_LENGTH = 17 };
    static const char *const words[] = {"const", "constprop", "isra", "part", "cold",
                                        "llvm",  "lto_priv",  "plt",  NULL};
    if (word.len == RUST_HASH_LENGTH && word.data[0] == 'h') {
        uint64_t hash;
        return parse_u64(str_from(word, 1), 16, &hash);
    }
    if (str_among(word, words))
        return true;
    take_prefix(&word, "func");
    return is_digit(str_first(word));
}

Str defining_word(Str function) {
    Str found = S("");
    for (size_t depth = 0; function.len;) {
        size_t length = 0;
        while (length < function.len && is_word(function.data[length]))
            length++;
        Str word = str_head(function, length);
        if (!depth && str_is(word, "operator"))
            return word;
        if (length && !depth && !is_decoration(word))
            found = word;
        else if (strchr("(<[{", function.data[0]))
            depth++;
        else if (depth && strchr(")>]}", function.data[0]))
            depth--;
        function = str_from(function, max_size(length, 1));
    }
    return found;
}

bool has_word(Str text, Str word) {
    for (size_t from = 0, at; (at = str_find(str_from(text, from), word)) != NOT_FOUND;) {
        at += from;
        if (!is_word(str_last(str_head(text, at))) &&
            !is_word(str_first(str_from(text, at + word.len))))
            return true;
        from = at + 1;
        if (from >= text.len)
            break;
    }
    return false;
}

static size_t indentation(Str line) {
    return line.len - trim_start(line).len;
}

// Blank lines, comments, directives, labels and the end of a long heading stand anywhere.
static bool shows_nesting(Str line) {
    line = trim(line);
    bool is_label = str_last(line) == ':' && !str_has(line, " ");
    return line.len && !strchr("#/*{)", line.data[0]) && !is_label;
}

static Str take_identifier(Str *text) {
    while (text->len && !is_word(str_first(*text)))
        *text = str_from(*text, 1);
    size_t length = 0;
    while (length < text->len && is_word(text->data[length]))
        length++;
    Str word = str_head(*text, length);
    *text = str_from(*text, length);
    return word;
}

// Such a line may call the function, but does not define it.
static bool is_statement(Str line) {
    static const char *const keywords[] = {"if",     "else",  "elif", "for",    "foreach", "while",
                                           "switch", "match", "case", "return", "with",    NULL};
    return str_last(trim(line)) == ';' || str_among(take_identifier(&line), keywords);
}

// The innermost line of that word which opens a block around `line`; 0 if there is none.
static uint32_t heading_above(Strs lines, uint32_t line, Str word) {
    size_t depth = SIZE_MAX;
    for (; line > 0; line--) {
        Str text = lines.items[line - 1];
        if (!shows_nesting(text) || indentation(text) >= depth)
            continue;
        if (has_word(text, word) && !is_statement(text))
            return line;
        depth = indentation(text);
    }
    return 0;
}

LineRange function_around(Strs lines, uint32_t line, Str word) {
    uint32_t first = line > lines.len ? 0 : word.len ? heading_above(lines, line, word) : line;
    if (!first)
        return (LineRange){0};
    LineRange range = {.first = first, .last = first};
    size_t depth = indentation(lines.items[first - 1]);
    for (uint32_t next = first + 1; next <= lines.len; next++) {
        Str text = lines.items[next - 1];
        if (!shows_nesting(text))
            continue;
        if (indentation(text) > depth || str_first(trim(text)) == '}')
            range.last = next;
        if (indentation(text) <= depth)
            break;
    }
    return word.len || range.last > first + 1 ? range : (LineRange){0};
}

bool may_define_macros(Str path) {
    static const char *const endings[] = {"c",   "h",   "cc",  "cpp", "cxx", "hh", "hpp",
                                          "hxx", "inc", "inl", "def", "rs",  NULL};
    return cut_last(path, ".", NULL, &path) && str_among(path, endings);
}

Macros find_macros(Arena *arena, Strs lines) {
    Macros macros = {0};
    for (uint32_t line = 1; line <= lines.len; line++) {
        Str text = trim(lines.items[line - 1]);
        if (take_prefix(&text, "macro_rules!")) {
            Str name = take_identifier(&text);
            PUSH(arena, &macros, (Macro){name, function_around(lines, line, name)});
        } else if (take_prefix(&text, "#") && str_is(take_identifier(&text), "define")) {
            LineRange range = {line, line};
            while (range.last < lines.len && str_last(trim(lines.items[range.last - 1])) == '\\')
                range.last++;
            PUSH(arena, &macros, (Macro){take_identifier(&text), range});
        }
    }
    return macros;
}

uint32_t line_with_any(Strs lines, LineRange range, const Interner *words) {
    for (uint32_t line = range.first; words->strings.len && line && line <= range.last; line++)
        for (Str text = lines.items[line - 1]; text.len;)
            if (is_interned(words, take_identifier(&text)))
                return line;
    return 0;
}
