photofinish_add_module(report SOURCES calibration.cpp json.cpp markdown.cpp phrases.cpp terminal.cpp
  USES compare)
