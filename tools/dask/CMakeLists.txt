# Only files are copied, so the build needs no Python. The launcher looks for its package in ../share/hashcut.
include(GNUInstallDirs)
install(PROGRAMS hashcut-dask TYPE BIN)
cmake_path(SET home NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/hashcut)
install(DIRECTORY hashcut_dask DESTINATION ${home} FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)
