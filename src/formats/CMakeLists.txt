photofinish_add_module(formats USES results SOURCES
  csv_axes.cpp csv_columns.cpp file_builder.cpp google_benchmark.cpp hyperfine.cpp input.cpp json_parser.cpp
  json_value.cpp metrics.cpp nvbench_csv.cpp nvbench_json.cpp nvbench_summaries.cpp own_run.cpp
  pytest_benchmark.cpp read.cpp sidecars.cpp spreadsheet.cpp)
target_include_directories(photofinish_formats SYSTEM PRIVATE ${PHOTOFINISH_RAPIDJSON_INCLUDE_DIR})
