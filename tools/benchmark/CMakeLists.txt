find_package(benchmark REQUIRED)
add_executable(hashcut_kernels kernels/bloom.cpp kernels/keys.cpp kernels/sample.cpp kernels/sets.cpp)
target_link_libraries(hashcut_kernels PRIVATE hashcut_generate benchmark::benchmark_main)

add_executable(hashcut_callback_job callback_job.cpp)
target_link_libraries(hashcut_callback_job PRIVATE hashcut::hashcut)
