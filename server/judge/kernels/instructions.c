#include "server/judge/kernels/instructions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "server/judge/kernels/disassemble.h"

enum {
    MOST_ALIGNED = 16384, /* instructions; aligning them takes a bit for each pair */
    CONTEXT_LINES = 2,
    NAMED_OPCODES = 5,
};

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *text;
    size_t old, new; /* the positions that it is at */
} edit;

typedef struct {
    edit *at;
    size_t count;
} edits;

/* The opcode comes after any predicate, such as "@!P0". */
static char *opcode_of(const char *instruction)
{
    if (*instruction == '@')
        instruction += strcspn(instruction, " ");
    instruction += strspn(instruction, " ");
    return ww_strndup(instruction, strcspn(instruction, ". "));
}

static bool has_address(const char *instruction)
{
    static const char *const opcodes[] = {"BRA", "BRX", "BSSY", "CALL", "JMP", "RET", "WARPSYNC"};
    char *opcode = opcode_of(instruction);
    bool found = ww_strings_contain(&(ww_strings){(char **)opcodes, WW_COUNT(opcodes)}, opcode);

    free(opcode);
    return found;
}

/* Leaves out the numbers of registers and the targets of branches, since one new instruction
 * changes those all over a kernel. */
static uint64_t hash_instruction(const char *instruction)
{
    bool jumps = has_address(instruction);
    ww_hash hash = {0};

    for (const char *at = instruction; *at && !(jumps && ww_starts_with(at, "0x")); at++) {
        at += ww_starts_with(at, ".reuse") ? strlen(".reuse") : 0;
        if (!*at)
            break;
        ww_hash_add(&hash, at, 1);
        if (strchr("RPB", *at) &&
            (at == instruction || at[-1] == 'U' || !isalnum((unsigned char)at[-1])))
            at += strspn(at + 1, "0123456789");
    }
    return ww_hash_64(&hash);
}

static uint64_t *hash_instructions(const ww_strings *listing)
{
    uint64_t *hashes = ww_alloc(listing->count, sizeof *hashes);

    for (size_t i = 0; i < listing->count; i++)
        hashes[i] = hash_instruction(listing->at[i]);
    return hashes;
}

/* The table of the longest common subsequence, of which only the choices are kept: a bit is set
 * where that pair of instructions is best passed by dropping the old one. */
static unsigned char *choose_drops(const uint64_t *old, size_t rows, const uint64_t *new,
                                   size_t columns)
{
    unsigned char *drops = ww_alloc(rows * columns / 8 + 1, 1);
    size_t *lengths = ww_alloc(columns + 1, sizeof *lengths);

    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns, diagonal = 0; j-- > 0;) {
            size_t below = lengths[j], bit = i * columns + j;

            drops[bit / 8] |= (below >= lengths[j + 1]) << bit % 8;
            lengths[j] = old[i] == new[j] ? diagonal + 1 : WW_MAX(below, lengths[j + 1]);
            diagonal = below;
        }
    free(lengths);
    return drops;
}

static edits align(const ww_strings *old, const ww_strings *new)
{
    uint64_t *was = hash_instructions(old), *is = hash_instructions(new);
    unsigned char *drops = choose_drops(was, old->count, is, new->count);
    edits all = {0};

    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        size_t bit = i * new->count + j;
        char mark = i == old->count                 ? '+'
                    : j == new->count               ? '-'
                    : was[i] == is[j]               ? ' '
                    : drops[bit / 8] >> bit % 8 & 1 ? '-'
                                                    : '+';

        *WW_PUSH(&all) = (edit){mark, mark == '-' ? old->at[i] : new->at[j], i, j};
        i += mark != '+';
        j += mark != '-';
    }
    free(drops);
    free(is);
    free(was);
    return all;
}

static bool is_near_an_edit(const edits *all, size_t index)
{
    size_t end = WW_MIN(index + CONTEXT_LINES + 1, all->count);

    for (size_t i = index - WW_MIN(index, CONTEXT_LINES); i < end; i++)
        if (all->at[i].mark != ' ')
            return true;
    return false;
}

static void add_line(json_t *lines, char *text)
{
    json_array_append_new(lines, ww_json_text(text));
    free(text);
}

static json_t *unified_diff(const ww_strings *old, const ww_strings *new)
{
    if (old->count > MOST_ALIGNED || new->count > MOST_ALIGNED)
        return json_null();
    edits all = align(old, new);
    json_t *lines = json_array();

    for (size_t i = 0; i < all.count; i++) {
        if (!is_near_an_edit(&all, i))
            continue;
        if (!i || !is_near_an_edit(&all, i - 1))
            add_line(lines, ww_format("@@ -%zu +%zu @@", all.at[i].old + 1, all.at[i].new + 1));
        add_line(lines, ww_format("%c%s", all.at[i].mark, all.at[i].text));
    }
    free(all.at);
    return lines;
}

static void count_opcodes(const ww_strings *listing, const char *side, json_t *counts)
{
    for (size_t i = 0; i < listing->count; i++) {
        char *opcode = opcode_of(listing->at[i]);

        if (!json_object_get(counts, opcode))
            json_object_set_new(counts, opcode, json_pack("{sisi}", "old", 0, "new", 0));
        json_t *count = json_object_get(json_object_get(counts, opcode), side);
        json_integer_set(count, json_integer_value(count) + 1);
        free(opcode);
    }
}

static json_int_t growth_of(const json_t *count)
{
    return ww_json_int(count, "new") - ww_json_int(count, "old");
}

/* Those whose number differs, the largest difference first. */
static json_t *compare_opcodes(const ww_strings *old, const ww_strings *new)
{
    json_t *counts = json_object(), *sorted = json_object(), *count;

    count_opcodes(old, "old", counts);
    count_opcodes(new, "new", counts);
    for (;;) {
        const char *opcode, *largest = NULL;
        json_int_t most = 0;

        json_object_foreach (counts, opcode, count)
            if (llabs(growth_of(count)) > most && !json_object_get(sorted, opcode)) {
                most = llabs(growth_of(count));
                largest = opcode;
            }
        if (!largest)
            break;
        json_object_set(sorted, largest, json_object_get(counts, largest));
    }
    json_decref(counts);
    return sorted;
}

static json_t *summarize(const ww_strings *old, const ww_strings *new, json_t *opcodes)
{
    const char *opcode;
    ww_buf text = {0};
    size_t named = 0;
    json_t *count;

    ww_buf_printf(&text, "%zu → %zu instructions", old->count, new->count);
    json_object_foreach (opcodes, opcode, count)
        if (named++ < NAMED_OPCODES)
            ww_buf_printf(&text, "%s%s %+lld", named == 1 ? " (" : ", ", opcode, growth_of(count));
    ww_buf_puts(&text, named > NAMED_OPCODES ? ", …)"
                       : named               ? ")"
                                             : ", which differ only in their operands or order");
    json_t *summary = ww_json_text(text.data);
    ww_buf_free(&text);
    return summary;
}

json_t *ww_diff_listings(const ww_strings *old, const ww_strings *new)
{
    json_t *opcodes = compare_opcodes(old, new);

    return json_pack("{s{sIsI} so so so}", "count", "old", (json_int_t)old->count, "new",
                     (json_int_t) new->count, "summary", summarize(old, new, opcodes), "opcodes",
                     opcodes, "diff", unified_diff(old, new));
}

json_t *ww_diff_instructions(const json_t *old, const json_t *new, ww_err *err)
{
    ww_strings before = {0}, after = {0};
    json_t *diff = ww_disassemble(old, &before, err) || ww_disassemble(new, &after, err)
                       ? NULL
                       : ww_diff_listings(&before, &after);

    ww_strings_free(&before);
    ww_strings_free(&after);
    return diff;
}
