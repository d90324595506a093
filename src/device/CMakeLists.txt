if(PHOTOFINISH_HAS_CUPTI)
  set(cupti_sources cupti/counters.cpp cupti/launched_functions.cpp cupti/library.cpp
    cupti/traces.cpp)
else()
  set(cupti_sources cupti/absent.cpp)
endif()
photofinish_add_module(device USES results SOURCES ${cupti_sources}
  graph.cpp named_range.cpp persisting_l2.cpp runtime.cpp stream_timer.cpp timing_kernels.cu)
target_link_libraries(photofinish_device PUBLIC CUDA::cudart_static)
photofinish_build_for_all_gpus(photofinish_device)

if(PHOTOFINISH_HAS_CUPTI)
  cmake_path(GET PHOTOFINISH_CUPTI_LIBRARY PARENT_PATH cupti_folder)
  target_include_directories(photofinish_device SYSTEM PRIVATE ${PHOTOFINISH_CUPTI_INCLUDE_DIR})
  target_compile_definitions(photofinish_device PRIVATE PHOTOFINISH_CUPTI_FOLDER="${cupti_folder}")
endif()
