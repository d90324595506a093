photofinish_add_module(report SOURCES csv.cpp html.cpp result_file.cpp saved_comparison.cpp
  calibration.cpp json.cpp markdown.cpp phrases.cpp terminal.cpp
  USES compare)
