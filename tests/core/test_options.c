#include "core/base/options.h"
#include "tests/support/test.h"

#include <stdlib.h>

typedef struct {
    const char *db;
    int rounds;
    bool quick;
    ww_strings axes;
    const char *json;
} arguments;

static const ww_option options[] = {
    {"db", WW_OPT_TEXT, offsetof(arguments, db), "FILE", .env = "WW_TEST_DB", .initial = "a.db"},
    {"rounds", WW_OPT_INT, offsetof(arguments, rounds), "N", .initial = "3", .min = 1, .max = 9},
    {"quick", WW_OPT_FLAG, offsetof(arguments, quick), .letter = 'q'},
    {"json", WW_OPT_TEXT, offsetof(arguments, json), "FILE", .implied = "stdout"},
    {"axis", WW_OPT_LIST, offsetof(arguments, axes), "SPEC", 'a'},
    {0},
};
static const ww_command_line line = {"program [options]", "A program.", options};

static int parse(char **argv, arguments *args, ww_strings *operands, ww_err *err)
{
    int argc = 0;

    while (argv[argc])
        argc++;
    return ww_options_parse(&line, argc, argv, args, operands, err);
}

TEST(takes_every_spelling_of_a_value)
{
    char *argv[] = {"p", "--rounds=5", "-a", "T=I8", "--axis", "N=1", "--quick", "--", "--db", 0};
    arguments args = {0};
    ww_strings operands = {0};
    ww_err err;

    assert_ok(parse(argv, &args, &operands, &err), &err);
    assert_int_equal(args.rounds, 5);
    assert_true(args.quick);
    assert_int_equal(args.axes.count, 2);
    assert_string_equal(args.axes.at[0], "T=I8");
    assert_string_equal(args.db, "a.db");
    assert_true(ww_strings_contain(&operands, "--db"));
    ww_strings_free(&args.axes);
    ww_strings_free(&operands);
}

TEST(letters_can_be_joined_and_operands_keep_their_order)
{
    char *argv[] = {"p", "first", "-qaT=I8", "-- a=comment", "-", "--db=--odd", "last", 0};
    arguments args = {0};
    ww_strings operands = {0};
    ww_err err;

    assert_ok(parse(argv, &args, &operands, &err), &err);
    assert_true(args.quick);
    assert_string_equal(args.axes.at[0], "T=I8");
    assert_string_equal(args.db, "--odd");
    assert_int_equal(operands.count, 4);
    assert_string_equal(operands.at[1], "-- a=comment");
    assert_string_equal(operands.at[3], "last");
    assert_string_equal(argv[1], "first"); /* workers are started with the same argv */
    ww_strings_free(&args.axes);
    ww_strings_free(&operands);
}

TEST(an_implied_value_stands_in_only_where_none_follows)
{
    struct {
        char *argv[4];
        const char *json;
        bool quick;
    } cases[] = {
        {{"p", "--json"}, "stdout"},
        {{"p", "--json", "-q"}, "stdout", true},
        {{"p", "--json", "--quick"}, "stdout", true},
        {{"p", "--json", "-"}, "-"},
        {{"p", "--json", "a.json"}, "a.json"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        arguments args = {0};
        ww_err err;

        assert_ok(parse(cases[i].argv, &args, NULL, &err), &err);
        assert_string_equal(args.json, cases[i].json);
        assert_int_equal(args.quick, cases[i].quick);
    }
}

TEST(an_option_beats_its_variable_which_beats_the_default)
{
    arguments args = {0};
    ww_err err;

    setenv("WW_TEST_DB", "b.db", 1);
    assert_ok(parse((char *[]){"p", 0}, &args, NULL, &err), &err);
    assert_string_equal(args.db, "b.db");
    assert_ok(parse((char *[]){"p", "--db", "c.db", 0}, &args, NULL, &err), &err);
    assert_string_equal(args.db, "c.db");
    unsetenv("WW_TEST_DB");
}

TEST(errors_name_the_option_and_the_cause)
{
    struct {
        char *argv[4];
        const char *message;
    } cases[] = {
        {{"p", "--round", "1"}, "unknown option '--round'; did you mean '--rounds'?"},
        {{"p", "--rounds", "10"}, "--rounds must be a whole number from 1 to 9, not '10'"},
        {{"p", "--rounds", "1.5"}, "not '1.5'"},
        {{"p", "--db"}, "--db needs a value: FILE"},
        {{"p", "--db", "--quick"}, "--db needs a value: FILE"},
        {{"p", "--quick=no"}, "--quick takes no value"},
        {{"p", "-a"}, "--axis needs a value: SPEC"},
        {{"p", "-x"}, "unknown option '-x'"},
        {{"p", "-quick"}, "unknown option '-quick'; did you mean '--quick'?"},
        {{"p", "stray"}, "unexpected argument 'stray'"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        arguments args = {0};
        ww_err err;

        assert_int_equal(parse(cases[i].argv, &args, NULL, &err), -1);
        assert_contains(err.message, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_every_spelling_of_a_value),
        cmocka_unit_test(letters_can_be_joined_and_operands_keep_their_order),
        cmocka_unit_test(an_implied_value_stands_in_only_where_none_follows),
        cmocka_unit_test(an_option_beats_its_variable_which_beats_the_default),
        cmocka_unit_test(errors_name_the_option_and_the_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
