set(most_of_the_program transfer_program transfer_data transfer_no_parquet)

add_executable(transfer_tests answer_test.cpp codec_test.cpp exchange_test.cpp inputs_test.cpp
  link_model_test.cpp)
target_link_libraries(transfer_tests PRIVATE ${most_of_the_program} transfer_gpu_memory
  photofinish::transfer GTest::gmock GTest::gtest_main)
target_compile_options(transfer_tests PRIVATE -O0)
photofinish_compile_as_one(transfer_tests)
gtest_discover_tests(transfer_tests DISCOVERY_MODE PRE_TEST)

# The program as it is built where neither nvCOMP nor Arrow is installed.
add_executable(transfer_with_neither)
target_link_libraries(transfer_with_neither PRIVATE transfer_main ${most_of_the_program}
  transfer_no_gpu_memory transfer_codecs transfer_no_gpu_codecs)

add_library(transfer_faults MODULE faults.cpp)
target_link_libraries(transfer_faults PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
set_target_properties(transfer_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Only so that the example is linted. A test builds it against the installed library.
add_executable(transfer_example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/transfer/example/main.cpp)
target_link_libraries(transfer_example PRIVATE photofinish::transfer MPI::MPI_CXX)

if(TARGET transfer_gpu_codecs)
  # For scripts/pack-transfer-bundle. Arrow is too large to travel.
  add_executable(transfer_without_arrow EXCLUDE_FROM_ALL)
  add_executable(transfer_stages EXCLUDE_FROM_ALL
    ${PROJECT_SOURCE_DIR}/benchmarks/transfer/stages.cpp)
  target_link_libraries(transfer_without_arrow PRIVATE transfer_main)
  foreach(program transfer_without_arrow transfer_stages)
    target_link_libraries(${program} PRIVATE ${most_of_the_program} transfer_gpu_memory
      photofinish::transfer)
  endforeach()
endif()
