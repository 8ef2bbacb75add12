#include "core/run/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

const char *const ww_better_names[WW_BETTER_COUNT] = {"lower", "higher", "none"};

static const struct {
    const char *name;
    double size;
    bool is_fraction;
} prefixes[] = {
    {"", 1},
    {"k", 1e3},
    {"K", 1e3},
    {"M", 1e6},
    {"G", 1e9},
    {"T", 1e12},
    {"P", 1e15},
    {"Ki", 0x1p10},
    {"Mi", 0x1p20},
    {"Gi", 0x1p30},
    {"Ti", 0x1p40},
    {"m", 1e-3, true},
    {"u", 1e-6, true},
    {"µ", 1e-6, true},
    {"μ", 1e-6, true},
    {"n", 1e-9, true},
    {"p", 1e-12, true},
    {"milli", 1e-3, true},
    {"micro", 1e-6, true},
    {"nano", 1e-9, true},
    {"Kilo", 1e3},
    {"Mega", 1e6},
    {"Giga", 1e9},
    {"kilo", 1e3},
    {"mega", 1e6},
    {"giga", 1e9},
};

/* Only those that are `divisible` take the prefixes of fractions, so that "mB" is not misread. */
static const struct {
    const char *name, *base;
    double size; /* in the base unit */
    bool divisible;
} spellings[] = {
    {"s", "ns", 1e9, true},
    {"sec", "ns", 1e9, true},
    {"secs", "ns", 1e9, true},
    {"second", "ns", 1e9, true},
    {"seconds", "ns", 1e9, true},
    {"min", "ns", 60e9},
    {"B", "B", 1},
    {"byte", "B", 1},
    {"bytes", "B", 1},
    {"Byte", "B", 1},
    {"Bytes", "B", 1},
    {"bit", "B", 0.125},
    {"b", "B", 0.125},
    {"FLOP", "FLOP", 1},
    {"FLOPs", "FLOP", 1},
    {"flop", "FLOP", 1},
    {"Flop", "FLOP", 1},
    {"J", "J", 1, true},
    {"W", "W", 1, true},
    {"Hz", "Hz", 1},
    {"hz", "Hz", 1},
};

/* Rates that are written as one word, after any prefix. */
static const struct {
    const char *ending, *spelt_out;
} rates[] = {{"FLOPS", "FLOP/s"}, {"flops", "FLOP/s"}, {"Flops", "FLOP/s"}, {"Bps", "B/s"},
             {"bps", "bit/s"},    {"FPS", "frames/s"}, {"fps", "frames/s"}, {"OPS", "OP/s"}};

enum {
    NAME_SIZE = 128
};

typedef struct {
    char base[NAME_SIZE];
    double size;
} term;

/* `per` has an empty base unless the unit is a ratio. */
typedef struct {
    term amount, per;
} quotient;

static term parse_term(const char *text, size_t length)
{
    char *name = ww_trimmed(text, length);
    term found = {.size = 1};

    snprintf(found.base, sizeof found.base, "%s", strcmp(name, "1") ? name : "");
    for (size_t p = 0; p < WW_COUNT(prefixes); p++) {
        if (!ww_starts_with(name, prefixes[p].name))
            continue;
        for (size_t s = 0; s < WW_COUNT(spellings); s++) {
            if (strcmp(name + strlen(prefixes[p].name), spellings[s].name) ||
                (prefixes[p].is_fraction && !spellings[s].divisible))
                continue;
            snprintf(found.base, sizeof found.base, "%s", spellings[s].base);
            found.size = prefixes[p].size * spellings[s].size;
        }
    }
    free(name);
    return found;
}

static quotient parse(const char *unit)
{
    for (size_t i = 0; i < WW_COUNT(rates) && !strchr(unit, '/'); i++) {
        if (!ww_ends_with(unit, rates[i].ending))
            continue;
        char *rate = ww_format("%.*s%s", (int)(strlen(unit) - strlen(rates[i].ending)), unit,
                               rates[i].spelt_out);
        quotient found = parse(rate);

        free(rate);
        return found;
    }
    size_t slash = strcspn(unit, "/");
    const char *per = unit[slash] ? unit + slash + 1 : "";

    return (quotient){parse_term(unit, slash), parse_term(per, strlen(per))};
}

/* Drops the rounding errors of decimal fractions, so that 1 ms is exactly 1000 µs. */
static double rounded(double factor)
{
    return factor >= 1 && fabs(round(factor) / factor - 1) < 1e-12 ? round(factor) : factor;
}

bool ww_unit_factor(const char *from, const char *to, double *factor)
{
    *factor = 1;
    if (!strcmp(from, to))
        return true;
    quotient a = parse(from), b = parse(to);

    *factor = rounded(a.amount.size / b.amount.size * (b.per.size / a.per.size));
    return !strcmp(a.amount.base, b.amount.base) && !strcmp(a.per.base, b.per.base);
}

double ww_unit_ns(const char *unit)
{
    static const char *const launches[] = {"", "op", "iter", "iteration", "it", "call"};
    quotient found = parse(unit);

    for (size_t i = 0; i < WW_COUNT(launches); i++)
        if (!strcmp(found.amount.base, WW_TIME_UNIT) && !strcmp(found.per.base, launches[i]))
            return rounded(found.amount.size);
    return 0;
}

ww_better ww_unit_better(const char *unit)
{
    quotient found = parse(unit);
    const char *amount = found.amount.base;

    if (!strcmp(found.per.base, WW_TIME_UNIT))
        return WW_BETTER_HIGHER;
    if (!strcmp(amount, WW_TIME_UNIT) || !strcmp(amount, "B") || !strcmp(amount, "J"))
        return WW_BETTER_LOWER;
    return WW_BETTER_NONE;
}

/* A whole number, such as a count, keeps all its digits. */
static void add_number(ww_buf *out, double value)
{
    if (fabs(value) < 1e15 && (fabs(value) >= 999.95 || value == round(value)))
        ww_buf_printf(out, "%.0f", value);
    else
        ww_buf_printf(out, "%#.4g", value);
}

static void add_size(ww_buf *out, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;

    for (; fabs(bytes) >= 1024 && unit + 1 < WW_COUNT(units); unit++)
        bytes /= 1024;
    add_number(out, bytes);
    ww_buf_printf(out, " %s", units[unit]);
}

void ww_buf_quantity(ww_buf *out, double value, const char *unit)
{
    double factor;

    if (value > 0 && ww_unit_factor(unit, WW_TIME_UNIT, &factor)) {
        ww_buf_duration(out, value * factor);
    } else if (ww_unit_factor(unit, "B", &factor) && factor == 1) {
        add_size(out, value);
    } else {
        add_number(out, value);
        unit += ww_starts_with(unit, "1/");
        ww_buf_printf(out, "%s%s", *unit && *unit != '/' ? " " : "", unit);
    }
}
