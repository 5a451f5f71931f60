add_library(hashcut_generate STATIC generate.cpp key_draw.cpp records.cpp)
target_link_libraries(hashcut_generate PUBLIC hashcut_engine)
