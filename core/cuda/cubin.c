#include "core/cuda/cubin.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

/* NULL unless all of it lies in the file. */
static const char *bytes_at(const ww_buf *cubin, size_t offset, size_t size)
{
    return offset <= cubin->size && size <= cubin->size - offset ? cubin->data + offset : NULL;
}

static bool read_section(const ww_buf *cubin, const Elf64_Ehdr *file, size_t index,
                         Elf64_Shdr *section)
{
    const char *bytes = bytes_at(cubin, file->e_shoff + index * sizeof *section, sizeof *section);

    if (bytes)
        memcpy(section, bytes, sizeof *section);
    return bytes;
}

/* A section of one function ends in its name, as ".text.copy" and ".nv.constant0.copy" do. */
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

static bool hash_sections(const ww_buf *cubin, const char *entry, ww_hash *hash)
{
    Elf64_Ehdr file;
    Elf64_Shdr names, section;

    if (cubin->size < sizeof file || memcmp(cubin->data, ELFMAG, SELFMAG))
        return false;
    memcpy(&file, cubin->data, sizeof file);
    if (!read_section(cubin, &file, file.e_shstrndx, &names))
        return false;
    for (size_t i = 0; i < file.e_shnum; i++) {
        if (!read_section(cubin, &file, i, &section))
            return false;
        const char *name = bytes_at(cubin, names.sh_offset + section.sh_name, 1);
        const char *contents = bytes_at(cubin, section.sh_offset, section.sh_size);

        if (!name || !decides_behaviour(name, entry))
            continue;
        ww_hash_add(hash, &section.sh_size, sizeof section.sh_size);
        if (contents && section.sh_type != SHT_NOBITS)
            ww_hash_add(hash, contents, section.sh_size);
    }
    return true;
}

int ww_cubin_hash(const ww_buf *cubin, const char *entry, ww_hash *hash, ww_err *err)
{
    return hash_sections(cubin, entry, hash) ? 0 : WW_FAIL(err, "the compiled code is not ELF");
}
