add_subdirectory(generate)
add_subdirectory(cli)
add_subdirectory(dask)
