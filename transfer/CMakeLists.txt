include(dependencies.cmake)
if(NOT transfer_can_be_built)
  message(STATUS "No MPI, UCX, liblz4 or libzstd found: building without photofinish-transfer")
  return()
endif()

# Objects, not archives, so that a program can take a stand-in for an optional part.
function(transfer_add_part name)
  add_library(transfer_${name} OBJECT ${ARGN})
  target_include_directories(transfer_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(transfer_${name} PUBLIC photofinish_settings)
  photofinish_compile_as_one(transfer_${name})
endfunction()

transfer_add_part(codecs library/codec.cpp library/cpu_codec.cpp library/decompressor.cpp
  library/exchange.cpp library/frame.cpp library/lanes.cpp library/paced_channel.cpp
  library/segments.cpp)
target_include_directories(transfer_codecs SYSTEM PRIVATE ${TRANSFER_CODECS_INCLUDE_DIRS})
target_link_libraries(transfer_codecs PUBLIC ${TRANSFER_CODECS_LINK_LIBRARIES})
transfer_add_part(no_gpu_codecs library/gpu_absent.cpp)
transfer_add_part(no_gpu_memory memory/gpu_workplace_absent.cpp)
transfer_add_part(no_parquet inputs/parquet_absent.cpp)

# What a clock sees, or what handles every byte.
transfer_add_part(data inputs/files.cpp inputs/packing.cpp inputs/synthetic.cpp
  memory/host_memory.cpp memory/host_workplace.cpp job/mpi_transport.cpp job/ucx_transport.cpp)
target_link_libraries(transfer_data PUBLIC MPI::MPI_CXX PkgConfig::TRANSFER_UCX photofinish_support
  ${CMAKE_DL_LIBS})

transfer_add_part(program cli/flags.cpp cli/quantities.cpp cli/run.cpp cli/values.cpp job/job.cpp
  measure/candidates.cpp measure/cargo.cpp measure/phase_runner.cpp measure/station.cpp
  measure/sweep.cpp memory/memory_trace.cpp report/critical_paths.cpp report/json_view.cpp
  report/link_model.cpp report/phrases.cpp report/plot.cpp report/summary.cpp report/text_views.cpp)
target_link_libraries(transfer_program PUBLIC MPI::MPI_CXX photofinish_stats)
target_compile_options(transfer_program PRIVATE -O0)
transfer_add_part(main cli/main.cpp)

add_library(photofinish_transfer STATIC $<TARGET_OBJECTS:transfer_codecs>)
add_library(photofinish::transfer ALIAS photofinish_transfer)
set_target_properties(photofinish_transfer PROPERTIES EXPORT_NAME transfer LINKER_LANGUAGE CXX)
target_include_directories(photofinish_transfer PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(photofinish_transfer PUBLIC cxx_std_17)
target_link_libraries(photofinish_transfer PRIVATE ${TRANSFER_CODECS_LINK_LIBRARIES} Threads::Threads)

if(nvcomp_FOUND)
  set(transfer_has_gpu ON)
  transfer_add_part(gpu_codecs library/gpu/frame_kernels.cu library/gpu/gpu_codec.cpp
    library/gpu/nvcomp_calls.cpp library/gpu/pinned_channel.cpp library/gpu/runtime.cpp)
  target_link_libraries(transfer_gpu_codecs PRIVATE nvcomp::nvcomp CUDA::cudart_static)
  set_target_properties(transfer_gpu_codecs PROPERTIES CUDA_ARCHITECTURES "75;90-real")
  target_sources(photofinish_transfer PRIVATE $<TARGET_OBJECTS:transfer_gpu_codecs>)
  target_link_libraries(photofinish_transfer PRIVATE nvcomp::nvcomp CUDA::cudart_static)

  transfer_add_part(gpu_memory memory/gpu_allocators.cpp memory/gpu_workplace.cpp)
  target_link_libraries(transfer_gpu_memory PUBLIC photofinish_device)
  target_compile_options(transfer_gpu_memory PRIVATE -O0)
else()
  set(transfer_has_gpu OFF)
  message(STATUS "No nvCOMP 5 found: building photofinish-transfer with the CPU's codecs only")
  target_sources(photofinish_transfer PRIVATE $<TARGET_OBJECTS:transfer_no_gpu_codecs>)
  add_library(transfer_gpu_memory ALIAS transfer_no_gpu_memory)
endif()

if(TARGET transfer_arrow)
  transfer_add_part(parquet inputs/parquet.cpp)
  target_link_libraries(transfer_parquet PRIVATE transfer_arrow)
  target_compile_options(transfer_parquet PRIVATE -O0)
  # conda-forge's Arrow loads a newer libstdc++ of its own.
  target_link_options(transfer_parquet INTERFACE LINKER:--allow-shlib-undefined)
else()
  message(STATUS "No Arrow 24 or later found: building photofinish-transfer without Parquet")
  add_library(transfer_parquet ALIAS transfer_no_parquet)
endif()

add_executable(photofinish-transfer)
target_link_libraries(photofinish-transfer PRIVATE transfer_main transfer_program transfer_data
  transfer_gpu_memory transfer_parquet photofinish_transfer)

if(NVBench_ENABLE_INSTALL_RULES)
  set_target_properties(photofinish-transfer PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH
    "${PHOTOFINISH_TRANSFER_LIBRARIES}/pyarrow;${PHOTOFINISH_TRANSFER_LIBRARIES}/nvidia/libnvcomp/lib64")
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/photofinish-transfer)
  install(TARGETS photofinish-transfer)
  install(TARGETS photofinish_transfer EXPORT photofinish-transfer-targets)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/photofinish/transfer
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/photofinish)
  install(EXPORT photofinish-transfer-targets NAMESPACE photofinish:: DESTINATION ${package_dir})
  configure_file(photofinish-transfer-config.cmake.in photofinish-transfer-config.cmake @ONLY)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(photofinish-transfer-config-version.cmake
    COMPATIBILITY AnyNewerVersion)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/photofinish-transfer-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/photofinish-transfer-config-version.cmake DESTINATION ${package_dir})
endif()
