#include "core/cuda/cubin.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

enum {
    ABI_OF_CUDA_13 = 8 /* it moved the architecture to the second byte of the flags */
};

typedef struct {
    Elf64_Shdr header;
    const char *name;
    const char *contents; /* NULL unless the file holds them all */
} section;

typedef struct {
    section *at;
    size_t count;
} sections;

/* NULL unless all of it lies in the file. */
static const char *bytes_at(const ww_buf *file, size_t offset, size_t size)
{
    return offset <= file->size && size <= file->size - offset ? file->data + offset : NULL;
}

static bool read_header(const ww_buf *file, Elf64_Ehdr *header)
{
    if (file->size < sizeof *header || memcmp(file->data, ELFMAG, SELFMAG))
        return false;
    memcpy(header, file->data, sizeof *header);
    return true;
}

/* There are none unless the file is ELF. The caller frees `at`. */
static sections read_sections(const ww_buf *file)
{
    Elf64_Ehdr header;
    const char *table = read_header(file, &header) && header.e_shstrndx < header.e_shnum
                            ? bytes_at(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr))
                            : NULL;

    if (!table)
        return (sections){0};
    sections all = {ww_alloc(header.e_shnum, sizeof *all.at), header.e_shnum};
    for (size_t i = 0; i < all.count; i++)
        memcpy(&all.at[i].header, table + i * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
    for (section *one = all.at; one < all.at + all.count; one++) {
        const char *name =
            bytes_at(file, all.at[header.e_shstrndx].header.sh_offset + one->header.sh_name, 1);

        one->name = name ? name : "";
        if (one->header.sh_type != SHT_NOBITS)
            one->contents = bytes_at(file, one->header.sh_offset, one->header.sh_size);
    }
    return all;
}

/* A section of one function ends in its name, as ".text.copy" and ".nv.constant0.copy" do. */
static const section *find_section(const sections *all, const char *kind, const char *function)
{
    for (const section *one = all->at; one < all->at + all->count; one++)
        if (one->contents && ww_starts_with(one->name, kind) &&
            !strcmp(one->name + strlen(kind), function))
            return one;
    return NULL;
}

static bool decides_behaviour(const char *name, const char *entry)
{
    static const char *const kinds[] = {".text", ".nv.constant", ".nv.shared", ".nv.global.init"};

    for (size_t i = 0; i < WW_COUNT(kinds); i++) {
        if (ww_starts_with(name, kinds[i])) {
            const char *function = strchr(name + strlen(kinds[i]), '.');

            return !function || !strcmp(function + 1, entry);
        }
    }
    return false;
}

int ww_cubin_hash(const ww_buf *cubin, const char *entry, ww_hash *hash, ww_err *err)
{
    sections all = read_sections(cubin);

    for (const section *one = all.at; one < all.at + all.count; one++) {
        if (!decides_behaviour(one->name, entry))
            continue;
        ww_hash_add(hash, &one->header.sh_size, sizeof one->header.sh_size);
        if (one->contents)
            ww_hash_add(hash, one->contents, one->header.sh_size);
    }
    free(all.at);
    return all.count ? 0 : WW_FAIL(err, "the compiled code is not ELF");
}

/* The section that holds the symbol of a relocation, or 0. REL and RELA entries begin alike. */
static size_t target_of(const sections *all, const section *relocations, size_t offset)
{
    size_t link = relocations->header.sh_link;
    Elf64_Rel relocation;
    Elf64_Sym symbol;

    memcpy(&relocation, relocations->contents + offset, sizeof relocation);
    size_t index = ELF64_R_SYM(relocation.r_info);
    if (link >= all->count || !all->at[link].contents ||
        index >= all->at[link].header.sh_size / sizeof symbol)
        return 0;
    memcpy(&symbol, all->at[link].contents + index * sizeof symbol, sizeof symbol);
    return symbol.st_shndx < all->count ? symbol.st_shndx : 0;
}

/* Under separate compilation, a function that the kernel calls has a section of its own. */
static void add_with_callees(sections *all, size_t index, ww_buf *code)
{
    section *text = &all->at[index];

    if (!text->contents || !ww_starts_with(text->name, ".text."))
        return;
    ww_buf_add(code, text->contents, text->header.sh_size);
    text->contents = NULL; /* each is added once */
    for (const section *one = all->at; one < all->at + all->count; one++) {
        size_t size = one->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);

        if ((one->header.sh_type != SHT_REL && one->header.sh_type != SHT_RELA) ||
            one->header.sh_info != index)
            continue;
        for (size_t at = 0; one->contents && at + size <= one->header.sh_size; at += size)
            add_with_callees(all, target_of(all, one, at), code);
    }
}

bool ww_cubin_kernel(const ww_buf *cubin, const char *name, ww_buf *code, ww_buf *constants)
{
    sections all = read_sections(cubin);
    const section *text = find_section(&all, ".text.", name);
    const section *literals = find_section(&all, ".nv.constant2.", name);
    bool found = text;

    if (found && literals)
        ww_buf_add(constants, literals->contents, literals->header.sh_size);
    if (found)
        add_with_callees(&all, (size_t)(text - all.at), code);
    free(all.at);
    return found;
}

int ww_cubin_architecture(const ww_buf *cubin)
{
    Elf64_Ehdr header;

    if (!read_header(cubin, &header))
        return 0;
    return (int)(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= ABI_OF_CUDA_13 ? 8 : 0) & 255);
}

char *ww_elf_text_after(const ww_buf *file, const char *section_name, const char *marker)
{
    sections all = read_sections(file);
    const section *found = find_section(&all, section_name, "");
    const char *end = found ? found->contents + found->header.sh_size : NULL;
    const char *at =
        found ? memmem(found->contents, found->header.sh_size, marker, strlen(marker)) : NULL;

    free(all.at);
    if (!at)
        return NULL;
    at += strlen(marker);
    return ww_strndup(at, strnlen(at, (size_t)(end - at)));
}
