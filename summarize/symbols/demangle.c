#include "summarize/symbols/demangle.h"

#include <ctype.h>
#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h> // where Fedora and Alpine put it
#endif

// The demanglers recurse, and take stack in proportion to the name. A name can refer back to its
// own parts, so that a short one can stand for a text of any length.
enum { LONGEST_MANGLED = 8192, LONGEST_PLAIN = 64 * 1024 };

typedef int Demangler(const char *name, int style, demangle_callbackref emit, void *output);

typedef struct {
    Text *text;
    jmp_buf too_long;
} Output;

// The demanglers have no other way to be stopped.
static void emit(const char *piece, size_t len, void *opaque) {
    Output *output = opaque;
    if (output->text->len + len > LONGEST_PLAIN)
        longjmp(output->too_long, 1);
    text_add(output->text, (Str){piece, len});
}

static bool run_demangler(Demangler *demangler, const char *name, int style, Text *plain) {
    Output output = {.text = plain};
    plain->len = 0;
    if (setjmp(output.too_long))
        return false;
    return demangler(name, style, emit, &output) != 0;
}

// In Rust's names, "FG" or "DG" and a number in base 62 declare that many lifetimes. The demangler
// counts through them even where it prints nothing, so `emit` cannot stop it. The same letters
// occur in identifiers and hashes; only there can the G be replaced and leave the name valid.
static bool declares_many_lifetimes(const char *name, Text *scratch) {
    char *changed = arena_copy(scratch->arena, name, strlen(name) + 1, 1);
    for (size_t i = 1; name[i]; i++) {
        if (name[i] != 'G' || (name[i - 1] != 'F' && name[i - 1] != 'D'))
            continue;
        size_t digits = 0;
        while (isalnum((unsigned char)name[i + 1 + digits]))
            digits++;
        if (digits > 1 && name[i + 1 + digits] == '_')
            changed[i] = 'H';
    }
    return strcmp(changed, name) != 0 &&
           !run_demangler(rust_demangle_callback, changed, DMGL_NO_OPTS, scratch);
}

// By itself, the C++ demangler refuses a name of over 1,024 bytes, to spare the stack. There it
// keeps up to 64 bytes for each pair of a template and a reference to a template's parameter.
static int length_option(const char *name) {
    enum { MOST_PAIRS = 32 * 1024 };
    size_t templates = 0, references = 0;
    for (const char *c = name; *c; c++) {
        templates += *c == 'I';
        references += (*c == 'R' || *c == 'O') && (c[1] == 'T' || c[1] == 'S');
    }
    return templates * references <= MOST_PAIRS ? DMGL_NO_RECURSE_LIMIT : DMGL_NO_OPTS;
}

typedef struct demangle_component Component;

typedef VEC(const Component *) Components;

static void push_children(Arena *arena, Components *pending, const Component *part) {
    switch (part->type) {
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        break;
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
    case DEMANGLE_COMPONENT_LAMBDA:
        PUSH(arena, pending, part->u.s_unary_num.sub);
        break;
    default:
        PUSH(arena, pending, part->u.s_binary.left);
        PUSH(arena, pending, part->u.s_binary.right);
    }
}

// Before it prints a pack expansion, the C++ demangler searches it, and each shared part as often
// as it is used. That prints nothing, so `emit` cannot stop it.
static bool has_huge_expansion(Arena *arena, const char *name, int style) {
    if (!strstr(name, "Dp") && !strstr(name, "sp") && !strstr(name, "sZ") && !strstr(name, "sP"))
        return false;
    void *block = NULL; // two components for each byte of the name
    size_t block_bytes = 2 * strlen(name) * sizeof(Component), visited = 0;
    Components pending = {0};
    const Component *root = cplus_demangle_v3_components(name, style, &block);
    if (!root)
        return false;
    PUSH(arena, &pending, root);
    while (pending.len && visited <= LONGEST_PLAIN) {
        const Component *part = pending.items[--pending.len];
        // What a newer kind of leaf holds in place of children lies outside the block, like NULL.
        if ((uintptr_t)part - (uintptr_t)block >= block_bytes)
            continue;
        visited++;
        push_children(arena, &pending, part);
    }
    free(block);
    return visited > LONGEST_PLAIN;
}

static bool demangle_name(const char *name, int style, Text *plain) {
    if (name[1] == 'R')
        return !declares_many_lifetimes(name, plain) &&
               run_demangler(rust_demangle_callback, name, style, plain);
    // Rust's older names are valid C++ names too.
    if (run_demangler(rust_demangle_callback, name, style, plain))
        return true;
    style |= DMGL_ANSI | length_option(name);
    return !has_huge_expansion(plain->arena, name, style) &&
           run_demangler(cplus_demangle_v3_callback, name, style, plain);
}

static Str demangle_as(Arena *arena, Str symbol, int style) {
    Str mangled = symbol;
    if (str_starts(mangled, "__Z") || str_starts(mangled, "__R")) // macOS
        mangled = str_from(mangled, 1);
    if (!(str_starts(mangled, "_Z") || str_starts(mangled, "_R")) || mangled.len > LONGEST_MANGLED)
        return symbol;
    // What the linker or LLVM appended, such as @plt or .llvm.123, is no part of the mangling.
    size_t end = min_size(str_find(mangled, S("@")), str_find(mangled, S(".llvm.")));
    SCRATCH(scratch);
    Text plain = {.arena = &scratch};
    if (demangle_name(str_copy(&scratch, str_head(mangled, end)).data, style, &plain))
        symbol = format(arena, "%.*s%.*s", ARG(text_str(&plain)), ARG(str_from(mangled, end)));
    return symbol;
}

Str demangle(Arena *arena, Str symbol) {
    return demangle_as(arena, symbol, DMGL_PARAMS);
}

Str demangle_without_parameters(Arena *arena, Str symbol) {
    return demangle_as(arena, symbol, DMGL_NO_OPTS);
}

void demangle_profile(Profile *profile) {
    SCRATCH(scratch);
    uint32_t *new_ids = NEW_ARRAY(&scratch, uint32_t, profile->names.strings.len); // plus one
    EACH (Frame, frame, profile->frames) {
        uint32_t *id = &new_ids[frame->symbol];
        if (!*id) {
            Str symbol = interned(&profile->names, frame->symbol),
                plain = demangle(&scratch, symbol);
            *id = 1 + (plain.data == symbol.data ? frame->symbol : profile_name(profile, plain));
        }
        frame->symbol = *id - 1;
    }
}
