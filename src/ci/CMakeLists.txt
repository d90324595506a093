photofinish_add_module(ci USES repo saved SOURCES
  files/github_output.cpp files/json_file.cpp files/json_writer.cpp files/yaml.cpp
  files/yaml_node.cpp markup.cpp
  matrix/catalog.cpp matrix/exclusions.cpp matrix/expand.cpp matrix/job_collector.cpp
  matrix/job_naming.cpp
  matrix/matrix_file.cpp matrix/plan.cpp matrix/plan_json.cpp matrix/plan_views.cpp
  changes/changed_paths.cpp changes/impact.cpp changes/impact_views.cpp changes/path_pattern.cpp
  changes/project_file.cpp
  summary/github_jobs.cpp summary/job_results.cpp summary/phrases.cpp summary/summary.cpp
  summary/summary_json.cpp summary/summary_markdown.cpp summary/summary_terminal.cpp)

find_path(PHOTOFINISH_YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(PHOTOFINISH_YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
find_path(PHOTOFINISH_PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
find_library(PHOTOFINISH_PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8 REQUIRED)
target_include_directories(photofinish_ci SYSTEM PRIVATE ${PHOTOFINISH_YAML_INCLUDE_DIR}
  ${PHOTOFINISH_PCRE2_INCLUDE_DIR} ${PHOTOFINISH_RAPIDJSON_INCLUDE_DIR})
target_link_libraries(photofinish_ci PRIVATE ${PHOTOFINISH_YAML_LIBRARY} ${PHOTOFINISH_PCRE2_LIBRARY})
