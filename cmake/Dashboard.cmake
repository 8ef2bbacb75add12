# ww_embed_dashboard(TARGET) bundles web/ and compiles it into TARGET as ww_dashboard_files.
# A source package has the bundle in web/bundle already. Without WW_DASHBOARD, or with neither that
# bundle nor Node.js, it embeds one page that says how to get the dashboard.
set(shipped_bundle ${PROJECT_SOURCE_DIR}/web/bundle)
if(WW_DASHBOARD AND NOT EXISTS ${shipped_bundle})
    find_program(WW_NODE NAMES node nodejs)
    find_program(WW_NPM npm)
    execute_process(COMMAND ${WW_NODE} --version OUTPUT_VARIABLE node_version ERROR_QUIET)
    string(REGEX MATCH "[0-9.]+" node_version "${node_version}")
    if(NOT WW_NPM OR node_version VERSION_LESS 18)
        message(WARNING "Building without the dashboard, which needs Node.js 18 or newer and npm "
                        "(found: node '${node_version}', npm '${WW_NPM}'). Install them, use "
                        "environment.yml, or build from a source package, which needs neither. "
                        "-DWW_DASHBOARD=OFF silences this.")
        unset(WW_NODE CACHE) # so that a newer one is found next time
        unset(WW_NPM CACHE)
        set(WW_DASHBOARD OFF PARENT_SCOPE)
        set(WW_DASHBOARD OFF)
    endif()
endif()

function(ww_embed_dashboard target)
    if(NOT WW_DASHBOARD)
        ww_embed(${target} ww_dashboard_files ${PROJECT_SOURCE_DIR}/server/service/routes/no_dashboard
            index.html)
        return()
    endif()
    set(web ${PROJECT_SOURCE_DIR}/web)
    set(bundle ${PROJECT_BINARY_DIR}/web)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/BundleDashboard.cmake)
    set(files index.html app.js app.css icon.svg licenses.txt)
    if(EXISTS ${shipped_bundle})
        ww_embed(${target} ww_dashboard_files ${shipped_bundle} ${files})
        return()
    endif()
    list(TRANSFORM files PREPEND ${bundle}/ OUTPUT_VARIABLE outputs)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)
    add_custom_command(OUTPUT ${outputs}
        COMMAND ${CMAKE_COMMAND} -DWEB=${web} -DBUNDLE=${bundle} -DNODE=${WW_NODE} -DNPM=${WW_NPM}
                -DTESTS=${WW_TESTS} -P ${script}
        DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/docs/sql.md
                ${web}/build.mjs ${web}/package-lock.json ${web}/tsconfig.json ${script}
        COMMENT "Bundling the dashboard"
        VERBATIM)
    ww_embed(${target} ww_dashboard_files ${bundle} ${files})

    # The target source_package archives the checkout's last commit together with the bundle.
    if(PROJECT_IS_TOP_LEVEL)
        set(name warpwatch-${PROJECT_VERSION})
        list(TRANSFORM outputs PREPEND --add-file= OUTPUT_VARIABLE additions)
        add_custom_target(source_package
            COMMAND git archive --prefix=${name}/web/bundle/ ${additions} --prefix=${name}/
                    --output=${PROJECT_BINARY_DIR}/${name}.tar.gz HEAD
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
        add_dependencies(source_package ${target})
    endif()
endfunction()
