photofinish_add_module(cli SOURCES
  flag.cpp help.cpp man_page.cpp output.cpp parser.cpp program.cpp suggestions.cpp
  build_flags.cpp confirmation.cpp pull_request_flags.cpp race_flags.cpp resume_flag.cpp
  ab.cpp bisect.cpp calibrate.cpp ci.cpp clean.cpp comment.cpp compare.cpp completions.cpp
  doctor.cpp history.cpp init.cpp manual.cpp merge.cpp review.cpp show.cpp tune.cpp
  USES ab bisect ci review saved setup store tuner)
target_link_libraries(photofinish_cli PRIVATE CLI11::CLI11)

add_executable(photofinish main.cpp)
target_link_libraries(photofinish PRIVATE photofinish_cli)

# What the program prints, kept as the file `path` of share/ for cmake/install.cmake.
function(photofinish_save_output path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  cmake_path(GET file PARENT_PATH folder)
  add_custom_command(TARGET photofinish POST_BUILD BYPRODUCTS ${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND photofinish ${ARGN} > ${file}
    VERBATIM)
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  photofinish_save_output(man/man1/photofinish.1 manual)
  photofinish_save_output(bash-completion/completions/photofinish completions bash)
  photofinish_save_output(zsh/site-functions/_photofinish completions zsh)
  photofinish_save_output(fish/vendor_completions.d/photofinish.fish completions fish)
endif()
