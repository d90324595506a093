photofinish_add_module(saved SOURCES filter.cpp pairing.cpp saved.cpp USES formats report)
