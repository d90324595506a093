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

# Its package would take a version to mean that major release alone.
find_package(Parquet QUIET)
# Arrow's wheel has its headers and libraries, but no CMake package.
set(wheel ${PHOTOFINISH_TRANSFER_LIBRARIES}/pyarrow)
file(GLOB wheel_libraries CONFIGURE_DEPENDS ${wheel}/libparquet.so.* ${wheel}/libarrow.so.*)
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL 24)
  add_library(transfer_arrow ALIAS Parquet::parquet_shared)
elseif(wheel_libraries)
  add_library(transfer_arrow INTERFACE IMPORTED)
  target_include_directories(transfer_arrow INTERFACE ${wheel}/include)
  target_link_libraries(transfer_arrow INTERFACE ${wheel_libraries})
endif()
