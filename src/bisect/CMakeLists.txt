photofinish_add_module(bisect USES ab SOURCES ancestry.cpp bisect.cpp hunt.cpp referee.cpp search.cpp
  track.cpp views.cpp)
