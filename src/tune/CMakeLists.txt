photofinish_add_module(tune USES formats SOURCES axis_values.cpp expression.cpp policy_header.cpp
  record.cpp search.cpp space.cpp user_template.cpp)
