# Run by ww_embed_dashboard at build time: installs the packages of WEB unless they are current,
# and bundles it into BUNDLE. The linter, the type checker and the browser driver are far larger
# than the rest, so they are installed only for TESTS.
file(LOCK ${WEB}/.install-lock) # every build folder shares node_modules

set(modules ${WEB}/node_modules)
if(${WEB}/package-lock.json IS_NEWER_THAN ${modules}/.package-lock.json
   OR (TESTS AND NOT EXISTS ${modules}/playwright-core))
    set(scope --omit=dev)
    if(TESTS)
        set(scope --include=dev)
    endif()
    execute_process(COMMAND ${NPM} ci ${scope} WORKING_DIRECTORY ${WEB} RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "'npm ci' failed in ${WEB}. To build without the dashboard, as on a "
                            "machine with no network, configure with -DWW_DASHBOARD=OFF.")
    endif()
endif()
execute_process(COMMAND ${NODE} build.mjs ${BUNDLE} WORKING_DIRECTORY ${WEB}
    COMMAND_ERROR_IS_FATAL ANY)
