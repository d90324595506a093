photofinish_add_module(protocol SOURCES channel.cpp messages.cpp USES results)
