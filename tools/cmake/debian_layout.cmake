# CPack runs this on the staged files. Debian compresses man pages, and its zsh looks elsewhere for completions.
set(share ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share)
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS ${share}/zsh)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/hashcut.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
