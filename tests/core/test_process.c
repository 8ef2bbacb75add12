#include "core/base/process.h"
#include "tests/support/sandbox.h"

TEST(arguments_reach_the_program_as_they_are)
{
    assert_string_equal(RUN(0, "printf", "%s|", "a b", "$HOME; *", "")->out.data, "a b|$HOME; *||");
}

TEST(both_outputs_are_captured_even_when_they_fill_their_pipes)
{
    const ww_process *child =
        RUN(3, "sh", "-c", "head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero; exit 3");

    assert_int_equal(child->err.size, 300000);
    assert_int_equal(child->out.size, 200000);
}

TEST(a_missing_program_is_named)
{
    ww_process process;
    ww_err err;

    assert_int_equal(ww_process_run(ARGV("./absent"), &process, &err), -1);
    assert_string_equal(err.message, "cannot run './absent': No such file or directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(arguments_reach_the_program_as_they_are),
        SANDBOXED(both_outputs_are_captured_even_when_they_fill_their_pipes),
        SANDBOXED(a_missing_program_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
