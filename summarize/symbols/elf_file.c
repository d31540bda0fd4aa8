#include "summarize/symbols/elf_file.h"

#include "base/file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

static void set_version(void) {
    elf_version(EV_CURRENT);
}

static void start_libelf(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_version);
}

static void end_elf(void *elf) {
    elf_end(elf);
}

static ElfFile identify(Arena *arena, Elf *elf, Str path) {
    arena_defer(arena, end_elf, elf);
    if (elf_kind(elf) != ELF_K_ELF)
        return (ElfFile){0};
    ElfFile file = {.elf = elf, .path = path};
    const void *id = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &id);
    if (length > 0)
        file.build_id = build_id_text(arena, (Str){id, (size_t)length});
    return file;
}

ElfFile elf_file_open(Arena *arena, Str path) {
    int descriptor = path_kind(path.data) == PATH_FILE ? open(path.data, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return (ElfFile){0};
    start_libelf();
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    elf_cntl(elf, ELF_C_FDDONE); // a recording can name more files than a process may hold open
    close(descriptor);
    return identify(arena, elf, path);
}

ElfFile elf_file_of_own_vdso(Arena *arena) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return (ElfFile){0};
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    start_libelf();
    return identify(arena, elf_memory(arena_copy(arena, header, size, 1), size), S("[vdso]"));
}

Elf_Scn *elf_file_section(const ElfFile *file, const char *name, GElf_Shdr *header) {
    size_t names;
    if (!file->elf || elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            str_is(str(elf_strptr(file->elf, names, header->sh_name)), name))
            return section;
    return NULL;
}

bool elf_file_address(const ElfFile *file, uint64_t offset, uint64_t *address) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

Str build_id_text(Arena *arena, Str bytes) {
    Text text = {.arena = arena};
    bool is_zero = true;
    for (size_t i = 0; i < bytes.len; i++) {
        text_printf(&text, "%02x", (unsigned char)bytes.data[i]);
        is_zero &= bytes.data[i] == 0;
    }
    return is_zero ? S("") : text_str(&text);
}

bool build_ids_match(Str recorded, Str actual) {
    enum { MOST_RECORDED_DIGITS = 40 };
    actual = str_head(actual, MOST_RECORDED_DIGITS);
    while (recorded.len > actual.len && take_suffix(&recorded, "00"))
        continue;
    return str_equal(recorded, actual);
}
