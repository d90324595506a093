photofinish_add_module(nvml SOURCES library.cpp USES results)
target_link_libraries(photofinish_nvml PRIVATE ${CMAKE_DL_LIBS})
