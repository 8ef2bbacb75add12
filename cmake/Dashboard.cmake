# ww_embed_dashboard(TARGET) bundles web/ and compiles it into TARGET as ww_dashboard_files.
# Without WW_DASHBOARD or without npm, that is one page that says how to get the dashboard.
if(WW_DASHBOARD)
    find_program(WW_NODE NAMES node nodejs)
    find_program(WW_NPM npm)
    if(NOT WW_NODE OR NOT WW_NPM)
        message(WARNING "Building without the dashboard, which needs Node.js 18 or newer and npm. "
                        "Install them, or pass -DWW_DASHBOARD=OFF.")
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
endfunction()
