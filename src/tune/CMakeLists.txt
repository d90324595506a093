photofinish_add_module(tune USES formats SOURCES axis_values.cpp entry_layout.cpp entry_table.cpp
  expression.cpp expression_parser.cpp features.cpp gaussian_process.cpp guide.cpp policy_header.cpp
  read_space.cpp record.cpp replay.cpp search.cpp source_text.cpp space.cpp untried.cpp
  user_template.cpp)
# Only the search's inner loops are worth the time that optimising takes.
target_compile_options(photofinish_tune PRIVATE -O0)
set_source_files_properties(expression.cpp space.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(gaussian_process.cpp PROPERTIES COMPILE_OPTIONS -O3)
