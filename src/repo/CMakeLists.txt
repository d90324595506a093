photofinish_add_module(repo SOURCES checkout.cpp git.cpp repository.cpp USES support)
