photofinish_add_module(bisect USES ab SOURCES ancestry.cpp bisect.cpp search.cpp track.cpp views.cpp)
