# CPack runs this on the staged files. Debian wants a changelog in its own format and compressed man pages, and its zsh
# looks elsewhere for completions.
set(share ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share)
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS ${share}/zsh)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE ${share}/doc/hashcut/changelog "hashcut (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * See CHANGELOG.md.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
  execute_process(COMMAND gzip -9n ${share}/man/man1/hashcut.1 ${share}/doc/hashcut/changelog
    COMMAND_ERROR_IS_FATAL ANY)
endif()
