# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hashcut)
# A program that links the installed library remembers where it is, unless that is where the loader looks anyway.
cmake_path(APPEND library_folder $<INSTALL_PREFIX> ${CMAKE_INSTALL_LIBDIR})
target_link_options(hashcut_library INTERFACE
  "$<INSTALL_INTERFACE:$<$<NOT:$<STREQUAL:$<INSTALL_PREFIX>,/usr>>:LINKER:-rpath,${library_folder}>>")
install(TARGETS hashcut_library EXPORT hashcut COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/hashcut TYPE INCLUDE COMPONENT library)
install(EXPORT hashcut NAMESPACE hashcut:: FILE hashcut-config.cmake DESTINATION ${config_folder} COMPONENT library)
write_basic_package_version_file(hashcut-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hashcut-config-version.cmake DESTINATION ${config_folder} COMPONENT library)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs datasets TYPE DOC PATTERN make-samples EXCLUDE)

if(HASHCUT_PROGRAM)
  install(TARGETS hashcut_program)
  set(kinds man bash zsh fish)
  set(paths
    ${CMAKE_INSTALL_MANDIR}/man1/hashcut.1
    ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/hashcut
    ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_hashcut
    ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/hashcut.fish)
  foreach(kind path IN ZIP_LISTS kinds paths)
    add_custom_command(OUTPUT hashcut.${kind} COMMAND hashcut_program docs ${kind} > hashcut.${kind}
      DEPENDS hashcut_program VERBATIM)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    install(FILES ${PROJECT_BINARY_DIR}/hashcut.${kind} DESTINATION ${folder} RENAME ${name})
  endforeach()
  list(TRANSFORM kinds PREPEND hashcut.)
  add_custom_target(hashcut_manuals ALL DEPENDS ${kinds})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hashcut authors <hashcut@example.invalid>" CACHE STRING "Who maintains the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Finds the most frequent, distinct, unique and shared keys of files far larger
than memory, and builds Bloom filters. Holds the program, the C++ library and
its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, python3-distributed")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
include(CPack)
