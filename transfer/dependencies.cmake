set(PHOTOFINISH_TRANSFER_LIBRARIES ${PROJECT_BINARY_DIR}/transfer-libraries CACHE PATH
  "Where pip put transfer/requirements.txt, if nvCOMP and Arrow are not installed otherwise")

# The compiler's wrapper is asked for the C interface, which is all that we use.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET GLOBAL COMPONENTS CXX)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TRANSFER_CODECS QUIET liblz4 libzstd)
  pkg_check_modules(TRANSFER_UCX QUIET IMPORTED_TARGET ucx)
endif()
if(NOT (MPI_FOUND AND TRANSFER_CODECS_FOUND AND TRANSFER_UCX_FOUND))
  return()
endif()
set(transfer_can_be_built ON)

if(PHOTOFINISH_HAS_HARNESS)
  # Its functions change between major versions.
  find_package(nvcomp 5...<6 QUIET
    PATHS ${PHOTOFINISH_TRANSFER_LIBRARIES}/nvidia/libnvcomp/lib64/cmake/nvcomp)
endif()

find_package(Parquet 24 QUIET)
# Arrow's wheel has its headers and libraries, but no CMake package.
file(GLOB wheel_libraries CONFIGURE_DEPENDS ${PHOTOFINISH_TRANSFER_LIBRARIES}/pyarrow/libparquet.so.*
  ${PHOTOFINISH_TRANSFER_LIBRARIES}/pyarrow/libarrow.so.*)
if(NOT Parquet_FOUND AND wheel_libraries)
  add_library(Parquet::parquet_shared INTERFACE IMPORTED GLOBAL)
  target_include_directories(Parquet::parquet_shared INTERFACE
    ${PHOTOFINISH_TRANSFER_LIBRARIES}/pyarrow/include)
  target_link_libraries(Parquet::parquet_shared INTERFACE ${wheel_libraries})
endif()
