# cmake --install, find_package(warpwatch), pkg-config and the .deb. An installed tree can be moved.
include(CMakePackageConfigHelpers)

# A wheel has only what the Python package loads and runs (pyproject.toml).
if(SKBUILD)
    set_target_properties(warpwatch ww_program ww_inject PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS warpwatch ww_program ww_inject
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} NAMELINK_SKIP)
    return()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpwatch)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(warpwatch-bench PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS warpwatch EXPORT warpwatch)
install(TARGETS warpwatch-bench)
if(TARGET ww_program)
    install(TARGETS ww_program)
    install(TARGETS ww_inject LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(TARGET ww_cub_module)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/warpwatch-cub.so TYPE LIB)
endif()
install(DIRECTORY include/warpwatch TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN .clang-tidy EXCLUDE)
install(FILES LICENSE README.md schema.sql TYPE DOC)

install(EXPORT warpwatch NAMESPACE warpwatch:: FILE warpwatchTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(warpwatchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/warpwatchConfig.cmake cmake/EmbedText.cmake
    ${PROJECT_BINARY_DIR}/warpwatchConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/warpwatch.pc.in warpwatch.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/warpwatch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The warpwatch maintainers")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # The schema needs a newer SQLite than the symbols in use show.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
    include(CPack)
endif()
